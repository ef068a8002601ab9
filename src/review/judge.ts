import { normalize } from "pathe";
import { type Draft, isBlocker, toFindings } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import type { Ruling } from "../loop/events.ts";
import { clip, someOf } from "../system/text.ts";
import { type PrimaryAnswer, type Reported, REVIEWER_VERDICTS } from "./answers.ts";

/** What an answer must speak to before it can be a pass. */
export interface Duties {
  criteria: string[];
  toRule: Finding[];
}

/** A reviewer's answer after the rules have been applied to it. */
export interface Judgement {
  verdict: PrimaryAnswer["verdict"] | "adversarial-stalemate";
  findings: Finding[];
  rulings: Ruling[];
  /** Use cases and criteria that are not met. */
  lost: string[];
  notes: string;
}

/** From the mildest to the gravest. */
const GRAVITY = [...REVIEWER_VERDICTS, "adversarial-stalemate"] as const;
const LONGEST_TEXT = 4000;

const NO_REASON = "The reviewer gave no reason. Check the change against what was asked, or have " +
  "a person run `dualring resume` for a new review.";

/** An id however it is punctuated, except that AC-1.1 is not AC-11. */
const bare = (id: string) => id.toLowerCase().match(/[a-z]+|\d+/g)?.join(" ");
const about = <T extends { id: string }>(id: string, entries: readonly T[]): T[] =>
  entries.filter((entry) => bare(entry.id) === bare(id));

/** One finding for each id, at the highest severity that it was given, blockers first. */
export function mergeFindings<T extends Finding>(findings: readonly T[]): T[] {
  const ranked = findings.toSorted((a, b) => Number(isBlocker(b)) - Number(isBlocker(a)));
  return [...Map.groupBy(ranked, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
}

/** A reviewer's findings with their ids. One that repeats a known finding keeps that one's id. */
export function identify(reported: readonly Reported[], known: readonly Finding[]): Finding[] {
  const found = toFindings(reported.map((one): Draft => ({
    level: one.severity,
    rule: `review/${one.check}`,
    file: one.file && normalize(one.file),
    line: one.line,
    detail: clip(one.detail, LONGEST_TEXT),
    suggestion: clip(one.suggestion, LONGEST_TEXT),
  })));
  return mergeFindings(found.map((finding, at) => ({
    ...finding,
    id: about(reported[at]?.id ?? "", known)[0]?.id ?? finding.id,
  })));
}

function unmetCriteria(answer: PrimaryAnswer) {
  const unmet = answer.criteria.filter(({ status }) => status !== "satisfied");
  const findings = toFindings(unmet.map(({ id, status, evidence }): Draft => {
    const [, file, line] = /([^\s:()`"']{1,300}\.\w+):(\d{1,9})/.exec(clip(evidence, 1000)) ?? [];
    const detail = `${clip(id, 80)} is ${status}.\n${clip(evidence, LONGEST_TEXT)}`.trim();
    return { level: "blocker", rule: "review/intent", file, line: Number(line ?? 0), detail };
  }));
  return { lost: [...new Set(unmet.map(({ id }) => clip(id, 80)))], findings };
}

/** Applies the rules: whatever the reviewer calls it, an answer with a blocker is no pass. */
export function judge(answer: PrimaryAnswer, { toRule }: Duties): Judgement {
  const ruled = toRule.flatMap((finding) => {
    const given = about(finding.id, answer.rulings);
    const ruling = given.find(({ ruling }) => ruling === "upheld") ?? given[0];
    if (!ruling) return [];
    const acceptable = ruling.ruling === "dismissed";
    return [{ finding, acceptable, reason: clip(ruling.why, LONGEST_TEXT) }];
  });
  const upheld = ruled.filter(({ acceptable }) => !acceptable).map(({ finding, reason }): Finding =>
    finding.question
      ? {
        ...finding,
        severity: "blocker",
        question: false,
        suggestion: reason || finding.suggestion,
      }
      : finding
  );
  const unmet = unmetCriteria(answer);
  const findings = mergeFindings([
    ...identify(answer.findings, toRule),
    ...upheld,
    ...unmet.findings,
  ]);
  const blocked = findings.some(isBlocker);
  const overruled = blocked && answer.verdict === "pass";
  const unexplained = answer.verdict !== "pass" && findings.length === 0;
  const notes = clip(answer.summary.trim(), LONGEST_TEXT) || (unexplained ? NO_REASON : "");
  return {
    verdict: overruled ? "rewrite" : answer.verdict,
    findings,
    rulings: ruled.map(({ finding: { id }, acceptable, reason }) => ({ id, acceptable, reason })),
    lost: unmet.lost,
    notes: overruled ? `The reviewer said pass, but left a blocker. ${notes}`.trim() : notes,
  };
}

/** What keeps a would-be pass from being one. That is the reviewer's fault, not the code's. */
export function omissions(answer: PrimaryAnswer, duties: Duties): string | undefined {
  if (judge(answer, duties).verdict !== "pass") return undefined;
  const skipped = [
    ...duties.criteria.filter((id) => about(id, answer.criteria).length === 0),
    ...duties.toRule.map(({ id }) => id).filter((id) => about(id, answer.rulings).length === 0),
  ];
  return skipped.length > 0 ? `it said pass without a word on ${someOf(skipped, 20)}` : undefined;
}

/** The gravest of several judgements of one tree, with the findings of all. Later rulings win. */
export function combine(judgements: readonly Judgement[]): Judgement {
  const gravest = Math.max(...judgements.map(({ verdict }) => GRAVITY.indexOf(verdict)));
  const verdict = GRAVITY[gravest] ?? "rewrite";
  const rulings = judgements.flatMap((one) => one.rulings);
  return {
    verdict,
    findings: mergeFindings(judgements.flatMap((one) => one.findings)),
    rulings: [...new Map(rulings.map((ruling) => [ruling.id, ruling])).values()],
    lost: [...new Set(judgements.flatMap((one) => one.lost))],
    notes: judgements.find((one) => one.verdict === verdict)?.notes ?? "",
  };
}
