import { lines, printable } from "../../../system/text.ts";
import { issuesByLine } from "../../formats/lines.ts";
import type { TestOutcome } from "../../tests/run.ts";
import type { Issue } from "../../tool.ts";

const DIAGNOSTIC =
  /^(?<file>\/.+?\.swift):(?<line>\d+):(?<column>\d+): (?<level>error|warning): (?<message>.+?)(?: \[#(?<rule>\w+)\])?$/;

/** The compiler's diagnostics, which it repeats for each file of a batch. */
export function compilerIssues(log: string): Issue[] {
  const issues = issuesByLine(printable(log), DIAGNOSTIC, "compile")
    .filter(({ file, warning }) => !(warning && file.includes("/checkouts/")));
  return [...new Map(issues.map((issue) => [JSON.stringify(issue), issue])).values()];
}

export interface SwiftCase {
  /** XCTest's class; empty for Swift Testing, whose log does not name suites. */
  suite: string;
  name: string;
  outcome: TestOutcome;
  message: string;
}

/** `-[Module.Class method]` on macOS, `Class.method` elsewhere. */
const XCTEST = /Test Case '(?:-\[(?:\w+\.)?)?(\w+)[ .](\w+)\]?' (started|passed|failed|skipped)/;
const TESTING =
  /^\S+ +Test (".+?"|\w+\(\S*\))(?: with \d+ test cases?)? (passed|failed|skipped|recorded an issue)(.*)/;

/** The tests in the log of `swift test`. Its XML report counts skipped tests as passed. */
export function swiftCases(log: string): { cases: SwiftCase[]; finished: boolean } {
  const cases: SwiftCase[] = [];
  const issues = new Map<string, string>();
  let [said, open, ended] = ["", 0, 0];
  for (const row of lines(printable(log))) {
    const [, suite = "", name = "", state] = XCTEST.exec(row) ?? [];
    const [, title = "", result, rest = ""] = TESTING.exec(row) ?? [];
    if (state === "started") said = "";
    else if (state) cases.push({ suite, name, outcome: state as TestOutcome, message: said });
    else if (result === "recorded an issue") {
      issues.set(title, `${issues.get(title) ?? ""}${rest}\n`);
    } else if (result) {
      const outcome = / known issue/.test(rest) && result === "passed"
        ? "expected-failure"
        : result;
      const name = title.replace(/^"|"$|\(\)$/g, "");
      cases.push({
        suite: "",
        name,
        outcome: outcome as TestOutcome,
        message: issues.get(title) ?? "",
      });
    } else if (/^Test Suite '(All|Selected) tests' started|^\S+ +Test run started/.test(row)) {
      open++;
    } else if (
      /^Test Suite '(All|Selected) tests' (passed|failed)|^\S+ +Test run with /.test(row)
    ) ended++;
    else if (/: (error: |.*Test skipped)/.test(row)) said += `${row}\n`;
  }
  return { cases, finished: open > 0 && open === ended };
}
