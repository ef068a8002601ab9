import { oneLine } from "../system/text.ts";
import type { Finding, GateResult } from "./schema.ts";

/** Leaves room for a line before and after, within the 2,000 characters that a hook may send. */
const AGENT_BUDGET = 1500;

export const placeOf = ({ file, line }: Pick<Finding, "file" | "line">): string =>
  file && line ? `${file}:${line}` : file;

/** One line: where, what, and what to do about it. */
export function describeFinding(finding: Finding, detailLimit = 300): string {
  const ruled = finding.contestable || finding.question;
  return [
    oneLine(placeOf(finding)),
    oneLine(finding.rule, 80) + ":",
    // What follows the first lines is a stack or a log, which `dualring check` prints.
    oneLine(finding.detail.trim().split("\n", 3).join(" "), detailLimit),
    finding.suggestion && `Fix: ${oneLine(finding.suggestion)}`,
    ruled && `[${finding.id}]`,
  ].filter(Boolean).join(" ");
}

/** The first few findings and a count of the rest, short enough for an agent's context. */
export function describeFindings(findings: readonly Finding[], budget = AGENT_BUDGET): string {
  const rows: string[] = [];
  for (const finding of findings) {
    const row = `- ${describeFinding(finding)}`;
    budget -= row.length + 1;
    if (budget < 0 && rows.length > 0) break;
    rows.push(row);
  }
  const rest = findings.length - rows.length;
  return [...rows, ...rest > 0 ? [`- and ${rest} more`] : []].join("\n");
}

/** Why the gates that could not run did not, on one line. */
export const describeNotRun = (gates: readonly GateResult[]): string =>
  gates.filter((gate) => gate.outcome === "could-not-run")
    .map((gate) => oneLine(`${gate.gate}: ${gate.coverage.join(" ")}`, 500)).join("; ");
