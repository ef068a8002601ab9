import { join } from "pathe";
import { describeEnding, type RunResult } from "../../../system/process.ts";
import { which } from "../../../system/which.ts";
import { Unavailable } from "../../call.ts";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { isPlugAndPlay, packageManager } from "./project.ts";
import { type RunnerName, scriptFor, withoutUnwanted } from "./test-script.ts";

/** A run must not write snapshots, wait for changes, or be narrowed by a stray `.only`. */
export const ENV = { CI: "true" };

export const expectedFailures = (call: TestCall): string =>
  join(call.temp, "expected-failures.jsonl");

/** Throws if the shell did not find a program of the test script. */
export function requireStarted(call: TestCall, output: RunResult): RunResult {
  if (output.code !== 127) return output;
  const manager = packageManager(call);
  const absent = /\b(pnpm|yarn|bun): (command )?not found/.exec(output.stderr)?.[1] ??
    (which(manager) ? undefined : manager);
  const fix = absent && absent !== "npm"
    ? `npm install -g ${absent} && ${absent} install`
    : `${manager} install`;
  throw new Unavailable("missing", `the test script ${describeEnding(output)}`, fix);
}

/** A command whose single tests are not known, as one test. */
export function asOneTest(name: string, output: RunResult): TestReport["tests"][number] {
  const message = output.code ? `${output.stdout}\n${output.stderr}`.trim().slice(-1500) : "";
  return { file: "package.json", name, outcome: output.code === 0 ? "passed" : "failed", message };
}

export interface Start {
  runner: RunnerName;
  /** The arguments if no script starts the runner. */
  args: string[];
  /** The script's command with our arguments in it. */
  place(command: string): string;
  read(): TestReport;
}

/** Runs a runner as the project's script does, and then the script's further test commands. */
export async function runAsScripted(call: TestCall, start: Start): Promise<TestReport> {
  const env = { ...ENV, DUALRING_EXPECTED_FAILURES: expectedFailures(call) };
  const script = call.overridden || isPlugAndPlay(call) ? undefined : scriptFor(call, start.runner);
  if (!script) {
    await call.exec(start.args, { env });
    return start.read();
  }
  const shell = async (steps: string[]) =>
    requireStarted(
      call,
      await call.exec([], { program: ["sh", "-c", steps.join(" && ")], env }),
    );
  const picked = call.only?.filter(({ file }) => !file.endsWith("package.json"));
  const first = await shell([...script.before, start.place(withoutUnwanted(script.command))]);
  const report = start.read();
  const notes = script.left.map((step) => `not run, as it needs a browser: ${step}`);
  const wanted = script.after.length > 0 && (!picked || picked.length !== call.only?.length);
  // A failure that the report does not explain must stay the last word.
  const explained = first.code === 0 || report.tests.some(({ outcome }) => outcome === "failed");
  if (!wanted || !report.complete || !explained) return { ...report, notes };
  const place = script.before.filter((step) => /^(cd|export) /.test(step));
  const rest = await shell([...place, ...script.after.map(withoutUnwanted)]);
  return {
    ...report,
    tests: [...report.tests, asOneTest("the rest of the test script", rest)],
    // What the other commands ran was not measured, and would count as missed.
    coverage: undefined,
    notes: [...notes, `only the exit status is known of: ${script.after.join(" && ")}`],
  };
}
