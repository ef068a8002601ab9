import { basename } from "pathe";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { sourcesUnder } from "../builds.ts";
import { lineOf } from "../places.ts";
import { compilerIssues, swiftCases } from "./output.ts";

/** Line coverage is not measured, and a display name is no filter, so all tests always run. */
export async function runSwiftTests(call: TestCall, args: string[]): Promise<TestReport> {
  const { stdout, stderr } = await call.exec(["test", ...args]);
  const log = `${stdout}\n${stderr}`;
  const { cases, finished } = swiftCases(log);
  if (cases.length === 0 && !finished) {
    const errors = compilerIssues(log).filter(({ warning }) => !warning)
      .map(({ file, line, message }) => ({
        file,
        message: `${basename(file)}:${line}: ${message}`,
      }));
    return { tests: [], errors, complete: errors.length > 0 || log.includes("no tests found") };
  }
  const files = sourcesUnder(call.cwd).filter((path) => /(^|\/)Tests\/.*\.swift$/.test(path));
  const tests = cases.map(({ suite, name, outcome, message }) => {
    const marks = [`func ${name.replace(/\(.*/, "")}(`, `"${name}"`];
    const holds = (path: string, mark: string) => call.read(path)?.includes(mark);
    const file = files.find((path) =>
      holds(path, suite) && marks.some((mark) => holds(path, mark))
    ) ?? "";
    const line = marks.map((mark) => lineOf(file && call.read(file), mark)).find(Boolean);
    return { file, line, name: suite ? `${suite}::${name}` : name, outcome, message };
  });
  return { tests, errors: [], complete: finished };
}
