import { lines } from "../../../system/text.ts";
import { jsonLines } from "../../formats/json.ts";
import type { LineCoverage, TestOutcome } from "../../tests/run.ts";

interface Event {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

export interface GoTest {
  /** Absent if the process ended while the test was running or waiting. */
  outcome?: TestOutcome;
  /** It called `t.Parallel` and had not been continued. */
  waiting?: boolean;
  output: string;
}

/** What one package's test binary did. */
export interface PackageRun {
  tests: Map<string, GoTest>;
  /** What it printed outside any test. */
  output: string;
  /** The testing package reached its end, so no test was cut off. */
  finished: boolean;
  failed: boolean;
  built: boolean;
}

const OUTCOMES: Record<string, TestOutcome> = { pass: "passed", fail: "failed", skip: "skipped" };

/** The runs in the stream of `go test -json`, by import path, and the compiler's output. */
export function packageRuns(stream: string): { runs: Map<string, PackageRun>; build: string } {
  const runs = new Map<string, PackageRun>();
  let build = "";
  for (const { Action, Package, Test, Output = "" } of jsonLines<Event>(stream)) {
    if (Action === "build-output") build += Output;
    if (Package === undefined) continue;
    const run = runs.get(Package) ??
      { tests: new Map(), output: "", finished: false, failed: false, built: true };
    runs.set(Package, run);
    if (Action === "fail") run.failed = true;
    if (Test === undefined) {
      run.output += Output;
      if (/^(PASS|FAIL)\n/.test(Output)) run.finished = true;
      if (/^FAIL\t\S+ \[(build|setup) failed\]/.test(Output)) run.built = false;
      continue;
    }
    const test: GoTest = run.tests.get(Test) ?? { output: "" };
    run.tests.set(Test, test);
    test.output += Output;
    if (Action === "pause" || Action === "cont") test.waiting = Action === "pause";
    // When the process ends in mid-test, its exit status is passed off as that test's result.
    const outcome = OUTCOMES[Action];
    if (outcome && test.output.includes(`--- ${Action.toUpperCase()}: ${Test} (`)) {
      test.outcome = outcome;
    }
  }
  return { runs, build };
}

/** A test's output without the runner's own lines. */
export const said = (output: string): string =>
  output.replace(/^ *(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):) .*\n/gm, "");

const NO_CODE = /^\s*([{}()\],]*|\} else \{)\s*(\/\/.*)?$/;

/** Line coverage from a cover profile. `locate` finds the file that an import path names. */
export function profileCoverage(
  profile: string,
  locate: (name: string) => { path: string; text: string } | undefined,
): LineCoverage {
  const blocks = [...profile.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ [1-9]\d* (\d+)$/gm)];
  const coverage: LineCoverage = {};
  for (const [name, own] of Map.groupBy(blocks, ([, name = ""]) => name)) {
    const file = locate(name);
    if (!file) continue;
    const [rows, hit] = [lines(file.text), new Map<number, boolean>()];
    for (const [, , start, end, count] of own) {
      for (let line = Number(start); line <= Number(end); line++) {
        if (!NO_CODE.test(rows[line - 1] ?? "")) hit.set(line, hit.get(line) || count !== "0");
      }
    }
    const all = [...hit.keys()].sort((a, b) => a - b);
    coverage[file.path] = {
      covered: all.filter((line) => hit.get(line)),
      missed: all.filter((line) => !hit.get(line)),
    };
  }
  return coverage;
}
