import { join } from "pathe";
import { readText, remove, writeAtomic, writeDerived } from "../../../system/files.ts";
import { jsonLines } from "../../formats/json.ts";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { incrementally } from "../builds.ts";
import { oneBuildAtATime } from "./project.ts";
import script from "./report.gradle" with { type: "text" };
import { classesOf, compileErrors, jacocoCoverage, testPlacer } from "./reports.ts";

interface Event {
  event: "start" | "test" | "end" | "cut" | "coverage" | "done";
  dir: string;
  task: string;
  className: string | null;
  name: string;
  result: "SUCCESS" | "FAILURE" | "SKIPPED";
  message: string;
  path: string;
}

const OUTCOMES = { SUCCESS: "passed", FAILURE: "failed", SKIPPED: "skipped" } as const;

function testsIn(events: readonly Event[]): TestReport["tests"] {
  const byModule = Map.groupBy(events.filter(({ event }) => event === "test"), ({ dir }) => dir);
  return [...byModule].flatMap(([dir, tests]) => {
    const place = testPlacer(dir);
    return tests.map(({ className, name, message, result }) => ({
      ...place(className ?? "", name, message),
      outcome: OUTCOMES[result],
    }));
  });
}

async function run(call: TestCall, rebuild: boolean, coverage: boolean): Promise<TestReport> {
  // The script keeps its path, so that Gradle compiles it once.
  const [init, request] = [join(call.cache, "report.gradle"), join(call.temp, "request.json")];
  const stream = join(call.temp, "events.jsonl");
  writeAtomic(init, script);
  remove(stream);
  writeDerived(request, {
    folder: call.temp,
    projects: call.folders.map((folder) => join(call.cwd, folder)),
    classes: classesOf(call.only ?? []),
    coverage,
  });
  const { code, stdout, stderr } = await call.exec([
    ...["--console=plain", "--continue", `--init-script=${init}`, `-Pdualring=${request}`],
    ...["-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.configureondemand=false"],
    ...rebuild ? ["--rerun-tasks"] : [],
    ":dualringTest",
  ]);
  if (coverage && code !== 0 && /jacoco/i.test(stderr)) return run(call, rebuild, false);

  const events = jsonLines<Event>(readText(stream) ?? "");
  const count = (kind: Event["event"]) => events.filter(({ event }) => event === kind).length;
  const errors = code === 0 ? [] : compileErrors(stdout + stderr);
  const measured = events.filter(({ event }) => event === "coverage").flatMap(({ dir, path }) => {
    const xml = readText(path);
    return xml === undefined ? [] : [{ dir, xml }];
  });
  return {
    tests: testsIn(events),
    errors,
    complete: (count("done") > 0 || errors.length > 0) && count("start") === count("end") &&
      count("cut") === 0,
    coverage: jacocoCoverage(call, measured),
  };
}

/** Gradle hashes a file again only if its size or time changed. */
export const runGradleTests = (call: TestCall): Promise<TestReport> =>
  oneBuildAtATime(call, () =>
    incrementally(
      call,
      ({ backdated }) => run(call, backdated.length > 0, (call.coverage?.length ?? 0) > 0),
    ));
