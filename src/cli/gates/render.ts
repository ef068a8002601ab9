import { describeFinding } from "../../findings/describe.ts";
import { findingsOf, isBlocker } from "../../findings/finding.ts";
import type { Finding, GateResult, Report } from "../../findings/schema.ts";
import { EXIT } from "../../system/errors.ts";
import { oneLine, plural, someOf } from "../../system/text.ts";
import type { Output } from "../command.ts";

export const FORMATS = ["text", "json", "sarif", "github", "junit"] as const;

export type Format = typeof FORMATS[number];

const STATUS = { "pass": EXIT.pass, "fail": EXIT.refused, "could-not-run": EXIT["could-not-run"] };
const LABEL = { "pass": "ok", "fail": "FAIL", "could-not-run": "NOT RUN" };
/** Of each gate. The other formats hold them all. */
const MOST_FINDINGS = 20;
const MOST_NAMES = 16;

/** Whether and why a finding was let through or disputed. */
export const rulingOf = ({ waived, contested }: Finding): string =>
  waived !== undefined
    ? `waived: ${oneLine(waived)}`
    : contested !== undefined
    ? `contested: ${oneLine(contested)}`
    : "";

function findingLine(finding: Finding): string {
  const kind = isBlocker(finding) ? "" : finding.question ? "question: " : "warning: ";
  const text = describeFinding(finding, 500);
  const id = text.endsWith(`[${finding.id}]`) ? "" : ` [${finding.id}]`;
  const ruling = rulingOf(finding);
  return `  ${kind}${text}${id}${ruling && ` (${ruling})`}`;
}

function gateLines({ gate, outcome, findings, coverage }: GateResult): string[] {
  const ruled = findings.filter(rulingOf);
  const rest = findings.filter((finding) => !rulingOf(finding))
    .sort((a, b) => Number(isBlocker(b)) - Number(isBlocker(a)));
  const hidden = rest.length - MOST_FINDINGS;
  const bare = outcome === "pass" && findings.length === 0;
  return [
    `${bare ? "note" : LABEL[outcome]} ${oneLine(gate)}`,
    ...[...rest.slice(0, MOST_FINDINGS), ...ruled].map(findingLine),
    ...hidden > 0 ? [`  and ${hidden} more; --json lists them`] : [],
    ...coverage.map((note) => `  ${oneLine(note, 900)}`),
  ];
}

export function summaryOf({ outcome, gates }: Report): string {
  const findings = findingsOf(gates);
  const counts = ([
    [findings.filter(isBlocker).length, "blocker"],
    [findings.filter(({ question }) => question).length, "question"],
    [findings.filter((one) => !isBlocker(one) && !one.question).length, "warning"],
  ] as const).filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun));
  const verdict = { "pass": "Passed", "fail": "Failed", "could-not-run": "Could not run" }[outcome];
  return `${verdict}${counts.length > 0 ? `: ${counts.join(", ")}` : ""}.`;
}

function reportText(report: Report): string {
  const isQuiet = (gate: GateResult) => gate.passed && !gate.findings[0] && !gate.coverage[0];
  const quiet = report.gates.filter(isQuiet).map(({ gate }) => oneLine(gate));
  return [
    ...quiet.length > 0 ? [`ok ${someOf(quiet, MOST_NAMES)}`] : [],
    ...report.gates.filter((gate) => !isQuiet(gate)).flatMap(gateLines),
    summaryOf(report),
  ].join("\n");
}

/** A report in one of the formats, with the exit status that goes with it. */
export async function reportOutput(report: Report, format: Format = "text"): Promise<Output> {
  const output = { json: report, exit: STATUS[report.outcome] };
  if (format === "json") return output;
  if (format === "text") return { ...output, text: reportText(report) };
  const { EXPORTS } = await import("./exports.ts");
  return { ...output, raw: EXPORTS[format](report) };
}
