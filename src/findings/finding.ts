import { keyOf } from "../system/hash.ts";
import type { Finding, GateResult, Outcome } from "./schema.ts";

/** A finding as its author states it. `contestable` is a blocker that depends on intent. */
export interface Draft {
  level: "blocker" | "contestable" | "question" | "warning";
  rule: string;
  file?: string | undefined;
  line?: number | undefined;
  detail: string;
  suggestion?: string | undefined;
}

/** A fault's text without what changes from one run to the next, such as line numbers. */
export const normaliseFault = (text: string): string =>
  text.trim()
    .replace(/:\d+(?=:|\s|$)/g, "")
    .replace(/\bline \d+/gi, "line n")
    .replace(/\s+/g, " ")
    .toLowerCase();

/** Names a fault by its file, rule and first line of detail, so keep run-specific text below it. */
export function fingerprintOf(finding: Pick<Draft, "file" | "rule" | "detail">): string {
  const headline = finding.detail.trimStart().split("\n", 1)[0]?.slice(0, 300);
  return normaliseFault(`${finding.file ?? ""}:${finding.rule}:${headline}`);
}

/** Gives drafts their ids. Copies of one fault are told apart by their order. */
export function toFindings(drafts: readonly Draft[]): Finding[] {
  const copies = new Map<string, number>();
  return drafts.map((draft) => {
    const fingerprint = fingerprintOf(draft);
    const copy = copies.get(fingerprint) ?? 0;
    copies.set(fingerprint, copy + 1);
    return {
      id: keyOf([fingerprint, copy], 8),
      severity: draft.level === "blocker" || draft.level === "contestable" ? "blocker" : "warning",
      question: draft.level === "question",
      rule: draft.rule,
      file: draft.file ?? "",
      line: draft.line ?? 0,
      detail: draft.detail,
      suggestion: draft.suggestion ?? "",
      ...(draft.level === "contestable" && { contestable: true }),
    };
  });
}

export const isBlocker = (finding: Finding): boolean => finding.severity === "blocker";

export const findingsOf = (gates: readonly GateResult[]): Finding[] =>
  gates.flatMap((gate) => gate.findings);

/** A gate's result from its findings. A blocker wins over not having run to the end. */
export function judged(
  gate: string,
  findings: Finding[],
  coverage: string[] = [],
  ran = true,
): GateResult {
  const outcome = findings.some(isBlocker) ? "fail" : ran ? "pass" : "could-not-run";
  return { gate, outcome, passed: outcome === "pass", coverage, findings };
}

export const gateResult = (gate: string, drafts: readonly Draft[], coverage: string[] = []) =>
  judged(gate, toFindings(drafts), coverage);

/** The result of a gate that gave no answer. `why` states the cause and the fix. */
export const notRun = (gate: string, why: string): GateResult => judged(gate, [], [why], false);

export const outcomeOf = (gates: readonly GateResult[]): Outcome =>
  (["fail", "could-not-run"] as const).find((bad) => gates.some((gate) => gate.outcome === bad)) ??
    "pass";
