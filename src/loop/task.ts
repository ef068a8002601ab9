import type { Finding } from "../findings/schema.ts";
import type { Wiring } from "../gates/rules/wiring.ts";
import type {
  Action,
  Charter,
  CheckEvidence,
  Evidence,
  Footing,
  SafePoint,
  Usage,
  Verdict,
} from "./events.ts";
import type { Status } from "./schema.ts";

export interface Fault {
  fingerprint: string;
  count: number;
  last_at: string;
  /** The iteration in which it last counted. */
  iteration: number;
  /** Not fixed, as far as the latest result shows. */
  open: boolean;
  /** Its count when a review or a person last answered its escalation. */
  answered: number;
}

/** A task as its events have left it. */
export interface Task extends Charter {
  startedAt: string;
  /** Set once the task is over and no longer stands in the way of another. */
  endedAt?: string;
  status: Status;
  base: string;
  head: string | null;
  branch: string | null;
  wiring: Wiring;
  safe: SafePoint;
  reflog?: number | undefined;
  /** Where it stood before a merge that is not committed yet, and may still be aborted. */
  beforeMerge?: Footing | undefined;
  inner: number;
  outer: number;
  used: Usage;
  faults: Fault[];
  blocked: Pick<Finding, "file" | "rule">[];
  check?: CheckEvidence | undefined;
  verdict?: Verdict | undefined;
  reviewFailure?: { tree: string; why: string } | undefined;
  /** A rollback that a verdict called for. */
  drift?: { target: string; drifted: string; files: string[]; done: boolean } | undefined;
  lastSnapshot?: string;
  /** The breaker or the person that escalated, suspended or terminated it. */
  tripped?:
    | { action: Action; reason: string; manual: boolean; blueprintDefect: boolean }
    | undefined;
  /** The iteration in which it was last advised to narrow. */
  degradedAt?: number;
  paused?: { why: string; tree: string } | undefined;
  /** Reasons, by finding id. */
  waivers: Record<string, string>;
  contests: Record<string, string>;
  /** What the person was last told at a stop, so as to tell it once. */
  told?: string;
  /** Its state was put back from the copy, so its base may be gone. */
  restored?: boolean;
  revised?: boolean;
}

/** No edit is allowed until a person steps in. */
export const isHalted = (task: Task): boolean =>
  !task.endedAt && (task.status === "suspended" || task.status === "hard_terminated");

export const isRunning = (task: Task): boolean => !task.endedAt && !isHalted(task);

/** The evidence, if it is about this very change. */
export const current = <E extends Evidence>(evidence: E | undefined, task: Task, tree: string) =>
  evidence?.tree === tree && evidence.base === task.base ? evidence : undefined;

/** The questions of the latest check that the latest verdict has not settled. */
export function openQuestions(task: Task, tree: string): string[] {
  const verdict = current(task.verdict, task, tree);
  if (verdict?.verdict === "pass" && verdict.source.kind === "person") return [];
  const settled = new Set(verdict?.rulings.filter((one) => one.acceptable).map((one) => one.id));
  return current(task.check, task, tree)?.questions.filter((id) => !settled.has(id)) ?? [];
}
