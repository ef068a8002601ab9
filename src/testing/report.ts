import { gateResult, notRun } from "../findings/finding.ts";
import type { Report } from "../findings/schema.ts";

export const HOSTILE = 'a "b" <c> & ]]> 100%\n::error::fake\u001b[31m\u0000';

const lint = gateResult("lint", [
  { level: "blocker", rule: "r1", file: "src/a b,c:é.py", line: 3, detail: HOSTILE },
  { level: "question", rule: "r2", detail: "why?" },
  { level: "warning", rule: "r3", file: "b.py", detail: "let through" },
]);

/** A report with every kind of result, and with text that tries to break out of each format. */
export const MIXED_REPORT: Report = {
  outcome: "fail",
  base: "b",
  tree: "t",
  gates: [
    { ...lint, findings: lint.findings.map((f) => f.rule === "r3" ? { ...f, waived: "old" } : f) },
    notRun("types", "tsc is not installed"),
    gateResult("tests", []),
  ],
};
