import type { Call, Definition } from "../tool.ts";

export type TestOutcome = "passed" | "failed" | "skipped" | "expected-failure";

export interface TestCase {
  /** The same in every checkout, and unique in a run. */
  id: string;
  /** Root-relative; empty if the runner does not say. */
  file: string;
  /** Within the file, with its classes or suites, as the runner selects it. */
  name: string;
  line?: number | undefined;
  outcome: TestOutcome;
  /** Why it failed or was skipped. */
  message?: string | undefined;
}

/** A fault outside any test: a file that does not load or compile, or a crash between tests. */
export interface TestError {
  file: string;
  message: string;
}

/** By root-relative path: the executable lines that ran, and those that did not. */
export type LineCoverage = Record<string, { covered: number[]; missed: number[] }>;

export interface TestOptions {
  /** Run these. A runner may run more, such as the rest of their files. */
  only?: readonly Pick<TestCase, "id" | "file" | "name">[] | undefined;
  /** Root-relative source files to measure. A runner that cannot gives no coverage. */
  coverage?: readonly string[] | undefined;
}

export interface TestCall extends Call, TestOptions {
  /** The affected projects, relative to `cwd`, if the run is shared. Empty means all. */
  folders: readonly string[];
  /** dualring.jsonc says how to start the runner, so the project's script does not. */
  overridden: boolean;
  /** Projects below `cwd` that have a run of their own, relative to `cwd`. */
  nested: readonly string[];
}

/** What a runner hands back. Paths are as it prints them, and ids default to file and name. */
export interface TestReport {
  tests: (Omit<TestCase, "id"> & { id?: string })[];
  errors: TestError[];
  /** This run wrote a report, and it accounts for every test that was collected. */
  complete: boolean;
  /** For the gate's coverage: what this run could not do. */
  notes?: string[] | undefined;
  coverage?: LineCoverage | undefined;
}

export interface TestRunner extends Definition {
  /** Between file and name in an id; `::` by default. */
  separator?: string;
  /**
   * Reports must go to `call.temp`, so that none can be stale. If the last `call.exec` exits with
   * a failure that the report does not explain, the run gets an error for it.
   */
  run(call: TestCall): Promise<TestReport>;
}

export interface TestRun extends TestReport {
  tests: TestCase[];
  /** The runner's name; empty if the tree has none. */
  runner: string;
  /** Why there is no complete report: the cause and, if known, the fix. */
  problem?: string | undefined;
  /** The runner is not installed, or ran out of time. */
  cause?: "missing" | "timed-out" | undefined;
  ms: number;
}

/** Whether the run finished and nothing in it failed. It may still have no tests. */
export const isGreen = (run: TestRun): boolean =>
  run.complete && run.errors.length === 0 && run.tests.every((test) => test.outcome !== "failed");
