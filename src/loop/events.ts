import type { Config } from "../config/schema.ts";
import type { Finding, Outcome } from "../findings/schema.ts";
import type { Wiring } from "../gates/rules/wiring.ts";
import type { Position } from "../git/tree.ts";
import type { Stamped } from "../system/journal.ts";
import type { Descriptor, Status, VerdictName } from "./schema.ts";

export type Limits = Config["limits"];
export type Usage = Pick<Limits, "tokens" | "seconds" | "cost">;
export type Action = "ok" | "degrade" | "escalate" | "suspend" | "hard-terminate";

/** What a change is measured from: the tree, and the hook settings that are outside it. */
export interface Baseline extends Position {
  wiring: Wiring;
  /** How far HEAD's reflog reached. The commits after that mark were made during the work. */
  reflog?: number | undefined;
}

/** Where a rollback leads. `snapshot` is absent if that tree was never kept byte for byte. */
export interface SafePoint {
  tree: string;
  snapshot?: string | undefined;
}

/** What a task is measured from and rolled back to. */
export interface Footing {
  base: string;
  safe: SafePoint;
}

export interface Anchor {
  path: string;
  version: string;
  /** A tree that holds the blueprint as it was frozen. */
  pinned: string;
}

/** What a task is, as settled when it opens. */
export interface Charter {
  id: string;
  implicit: boolean;
  goal?: string | undefined;
  blueprint?: Anchor | undefined;
  /** The version to record for a task that has no blueprint file. */
  version?: string | undefined;
  /** What it may touch. Empty for no bounds. */
  files: string[];
  limits: Limits;
  /** The limits that were given as flags, which outlast a change of config. */
  overrides: Partial<Limits>;
  /** Nobody watches, so a rollback does not wait for anyone. */
  unattended: boolean;
  commitPolicy: string;
  descriptor?: Descriptor | undefined;
  upstream?: Record<string, unknown> | undefined;
}

/** A result holds for one change: one tree, measured from one base. */
export interface Evidence {
  tree: string;
  base: string;
  /** Shows that dualring wrote the result, and that nobody edited it since. */
  seal: string;
}

export interface CheckEvidence extends Evidence {
  outcome: Outcome;
  /** It ran at a stop, without the slow gates that a full check has. */
  deferred: boolean;
  blockers: number;
  /** The ids that the outer ring must rule on. */
  questions: string[];
}

export interface Source {
  /** `reviewer` is one that dualring spawned; `subagent` is the host's own. */
  kind: "reviewer" | "subagent" | "debate" | "person";
  host?: string | undefined;
  model?: string | undefined;
  /** The review had a security focus. */
  security?: boolean;
  /** The profiles that challenged it in a debate. */
  challengers?: string[];
}

export interface Ruling {
  /** The question's finding id. */
  id: string;
  acceptable: boolean;
  reason: string;
}

export interface Verdict extends Evidence {
  verdict: VerdictName;
  source: Source;
  findings: Finding[];
  /** More than `findings` holds when a person only gave a number. */
  count: number;
  rulings: Ruling[];
  /** The use cases and criteria that an `intent-drift` lost. */
  lost: string[];
  notes: string;
}

export type StopAnswer = "allowed" | "blocked" | "slow" | "unverified" | "released";

export type LoopEvent =
  & { iteration?: number }
  & (
    | { type: "init"; charter: Charter; from: Baseline; safe: SafePoint; inherits: boolean }
    | Footing & {
      type: "moved";
      head: string | null;
      branch: string | null;
      beforeMerge?: Footing | undefined;
    }
    | { type: "iteration" }
    | {
      type: "check";
      evidence: CheckEvidence;
      faults: string[];
      blockers: Finding[];
      asked: Finding[];
      gates?: { gate: string; outcome: Outcome; coverage: string[]; warnings: number }[];
    }
    /** `edit` counts a fault once in an iteration; `report` and `note` count it every time. */
    | { type: "gate-fail"; via: "edit" | "report" | "note"; faults: string[]; blockers?: Finding[] }
    | { type: "outer-verdict"; verdict: Verdict }
    | { type: "review-failed"; tree: string; why: string }
    /** A different-family leg. It is on record, and never counts as the primary review. */
    | {
      type: "second-opinion";
      tree: string;
      profile: string;
      outcome: string;
      findings: Finding[];
    }
    | { type: "drift"; target: string; drifted: string; files: string[] }
    | { type: "rollback"; lost: string[]; snapshot?: string | undefined }
    | { type: "snapshot"; ref: string; safe?: SafePoint | undefined }
    | { type: "breaker"; action: Action; reason: string; manual?: boolean }
    | { type: "suspend"; reason: string; blueprintDefect: boolean }
    | { type: "blueprint-revised"; blueprint: Anchor }
    | { type: "version"; version: string }
    | { type: "budget"; usage: Partial<Usage> }
    | { type: "reset-inner" }
    | { type: "waive" | "contest"; finding: Finding; why: string }
    | { type: "pause"; why: string; tree: string }
    | { type: "resume"; accepted?: { limits: Limits; wiring: Wiring } }
    | { type: "converged"; now: Baseline }
    | { type: "closed"; status: Status; why: string; now?: Baseline | undefined }
    | { type: "restored" }
    /** `arm` changed its own hook entries, which is no work of the agent's. */
    | { type: "rewired"; files: Wiring }
    /** Work that converged elsewhere was merged in, and is no part of the next task. */
    | { type: "baseline"; tree: string }
    /** The agent is at work: it only moves the clock. */
    | { type: "tick" }
    | {
      type: "turn";
      session: string;
      tree: string;
      prompted: boolean;
      baseline?: Baseline | undefined;
    }
    | { type: "touched"; session: string; agent?: string | undefined }
    | { type: "stop"; session: string; tree: string; answer: StopAnswer; told?: string | undefined }
  );

export const ofType = <Type extends LoopEvent["type"]>(
  events: readonly Stamped<LoopEvent>[],
  type: Type,
) => events.filter((event): event is Stamped<LoopEvent> & { type: Type } => event.type === type);
