import type { Run } from "./run.ts";
import type { Hold, IssueState, StageName } from "./state.ts";

/** Why `advance` ends, with its exit status. The first that applies decides. */
export const REASONS = {
  STOP: 25,
  DRIFT: 4,
  RULING: 23,
  DRAFTS: 24,
  PHASE0: 20,
  BLOCKED: 21,
  CONFLICT: 3,
  FAILED: 2,
  STALL: 22,
  WAITING: 26,
  REACHED: 0,
  FINISHED: 0,
} as const;

export interface Stop {
  reason: keyof typeof REASONS;
  /** An issue's name, a stage's or a question's. */
  subject: string;
  evidence: string[];
  /** The commands that move it on. */
  next: string[];
}

export const THIRD_STRIKE = 3;

export const commandFor = (run: Run, words: string): string =>
  `dualring factory ${words} --run ${run.name}`;

export const advanceCommand = (run: Run): string => `dualring factory advance ${run.name}`;

/** A STOP file or a hard stop. Neither signals a running job. */
export function halted(run: Run): Stop | undefined {
  const file = run.stopFile();
  const why = file ? `${file.path} exists` : run.state.hardStop;
  if (!why) return undefined;
  const shared = file && file.which !== "run-stop";
  const lift = shared ? `remove ${file.path}` : `dualring factory resume ${run.name}`;
  const subject = file?.which ?? "hard-stop";
  return { reason: "STOP", subject, evidence: [why], next: [`a person decides, then: ${lift}`] };
}

function choicesFor(
  { reason, evidence }: Hold,
  failures: number,
): [decision: string, why: string][] {
  const retry: [string, string] = ["retry", "the diagnosis that the next builder needs"];
  const finished: [string, string] = ["finished", "what you finished in its worktree"];
  const drop: [string, string] = [
    "drop",
    "the reason; then draft its replacement, with a REPLACES line",
  ];
  if (reason === "PHASE0") {
    return [["accept", "what follows from it"], ["reject", "why it is wrong"], [
      "modify",
      "what changes",
    ]];
  }
  if (reason === "BLOCKED") return [["answer", "the answer"], drop];
  if (reason === "STALL") return [["wait", "why it is fine"], ["retry", "what to avoid"]];
  if (evidence[0]?.startsWith("REPORT_READY")) {
    return [["finished", "why its report can be trusted"], retry];
  }
  if (reason === "CONFLICT" && failures < THIRD_STRIKE) {
    return [drop, ["retry", "what its builder must keep"]];
  }
  return failures >= THIRD_STRIKE ? [finished, drop] : failures === 2 ? [retry, drop] : [retry];
}

export const issueStop = (run: Run, { slug, failures }: IssueState, hold: Hold): Stop => ({
  ...hold,
  subject: slug,
  next: choicesFor(hold, failures)
    .map(([decision, why]) => commandFor(run, `rule ${slug} ${decision} --why "<${why}>"`)),
});

/** The stages that a run can end without. The digest then says so. */
export const SKIPPABLE: readonly StageName[] = ["final-review", "integrate", "finish"];

export function stageStop(run: Run, stage: StageName, hold: Hold): Stop {
  const decisions = [
    ...hold.reason === "STALL" ? ["wait"] : [],
    "retry",
    ...SKIPPABLE.includes(stage) ? ["skip"] : [],
  ];
  const next = decisions.map((word) =>
    commandFor(run, `rule ${stage} ${word} --why "<the reason>"`)
  );
  return { ...hold, subject: stage, next };
}

export const describeStop = ({ reason, subject, evidence, next }: Stop): string =>
  [
    `ADVANCE: ${reason} ${subject}`,
    ...evidence.map((line) => `  ${line}`),
    ...next.map((line) => `  next: ${line}`),
  ].join("\n");
