import { basename, dirname, join } from "pathe";
import { readText } from "../../../system/files.ts";
import { jsonLines } from "../../formats/json.ts";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { type CargoMessage, diagnostics, withWorkspace } from "./cargo.ts";
import { coverageMeter } from "./coverage.ts";
import { binaryRuns } from "./libtest.ts";
import { isDocTest, placeDocTests, placeTests } from "./places.ts";

/** Only the order of the two streams tells which binary printed which results. */
const MERGED = ["sh", "-c", 'exec "$@" 2>&1', "sh"];

export interface Build {
  /** Arguments that select the packages. */
  packages: string[];
  env: Record<string, string>;
  /** The manifest of the package that a source file lies in. */
  manifestOf(file: string): string;
  hasDocTests: boolean;
}

export type Results = TestReport & { executables: string[] };

/** The test executables in cargo's messages, and the compile errors. */
export function built(stream: string) {
  const messages = jsonLines<CargoMessage>(stream);
  return {
    roots: new Map(
      messages.flatMap(({ executable, target }) =>
        executable && target ? [[executable, target.src_path] as const] : []
      ),
    ),
    succeeded: messages.some(({ reason, success }) => reason === "build-finished" && success),
    errors: diagnostics(stream).filter(({ warning }) => !warning)
      .map(({ file, line = 0, message }) => ({
        file,
        message: file ? `${basename(file)}:${line}: ${message}` : message,
      })),
  };
}

export async function cargoTest(
  call: TestCall,
  build: Build,
  docsOnly = false,
): Promise<Results> {
  const names = call.only?.some(isDocTest) ? undefined : call.only?.map(({ name }) => name);
  const { code, stdout } = await call.exec([
    ...["test", "--no-fail-fast", "--message-format=json", ...build.packages],
    ...docsOnly ? ["--doc"] : names ? ["--tests"] : [],
  ], {
    env: { ...build.env, CARGO_TERM_QUIET: "false", CARGO_TERM_VERBOSE: "false" },
    wrap: (argv) => [...MERGED, ...argv, ...names ? ["--", "--exact", ...new Set(names)] : []],
  });
  const { roots, succeeded, errors } = built(stdout.split(/^ +Running /m, 1)[0] ?? "");
  const executables = [...roots.keys()];
  if (!succeeded) return { tests: [], errors, complete: errors.length > 0, executables };

  const rootOf = new Map([...roots].map(([path, root]) => [basename(path), root]));
  const report: Results = { tests: [], errors: [], complete: true, executables };
  for (const run of binaryRuns(stdout)) {
    const file = rootOf.get(basename(run.binary)) ?? "";
    const custom = !run.doc && /^\s*harness\s*=\s*false/m.test(build.manifestOf(file));
    if (custom && !run.announced) {
      const [outcome, message] = run.failed ? ["failed", run.output] as const : ["passed"] as const;
      report.tests.push({ file, name: "main", outcome, message });
      continue;
    }
    report.tests.push(...run.doc ? placeDocTests(run.tests) : placeTests(file, run.tests));
    if (run.failed && (!run.finished || run.tests.every(({ outcome }) => outcome !== "failed"))) {
      report.errors.push({ file, message: `the test process failed\n${run.output.slice(-1500)}` });
    } else if (!run.finished) report.complete = false;
  }
  const explained = report.errors.length > 0 || report.tests.some((t) => t.outcome === "failed");
  return code === 0 || explained ? report : { ...report, complete: false };
}

/** Prepares the workspace for a runner, and adds line coverage to what it reports. */
export function runRustTests(
  call: TestCall,
  runner: (call: TestCall, build: Build) => Promise<Results>,
): Promise<TestReport> {
  return withWorkspace(call, async ({ members, env }) => {
    const meter = await coverageMeter(call);
    const dirs = call.folders.map((folder) => join(call.cwd, folder));
    const chosen = members.filter(({ manifest_path }) => dirs.includes(dirname(manifest_path)));
    const manifests = members.map(({ manifest_path }) => manifest_path)
      .sort((a, b) => b.length - a.length);
    const { executables, ...report } = await runner(call, {
      packages: chosen.length > 0
        ? chosen.map(({ id, name }) => `--package=${id.includes(" (") ? name : id}`)
        : ["--workspace"],
      env: { ...env, ...meter?.env },
      manifestOf: (file) =>
        readText(manifests.find((path) => file.startsWith(`${dirname(path)}/`)) ?? "/") ?? "",
      hasDocTests: (chosen.length > 0 ? chosen : members).some(({ targets }) =>
        targets.some(({ doctest }) => doctest)
      ),
    });
    return {
      ...report,
      coverage: report.tests.length > 0 ? await meter?.read(executables) : undefined,
    };
  });
}
