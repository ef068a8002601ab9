import type { Stamped } from "../../system/journal.ts";
import type { Route } from "../agents.ts";
import type { Update } from "../trackers/tracker.ts";

export const STAGES = [
  "canary",
  "spec",
  "harden",
  "freeze",
  "build",
  "closing-test",
  "final-review",
  "fix-wave",
  "integrate",
  "finish",
] as const;
export type StageName = (typeof STAGES)[number];

export interface Intake {
  goal: string;
  lane: "architect" | "architect-fast";
  tracker: "markdown" | "github";
  runner: "local" | "actions";
  tracking: number;
  /** Where the run's work begins. */
  base: string;
  baseBranch: string | null;
  strategist: string;
  builders: string;
}

/** Why something waits for judgement. */
export interface Hold {
  reason: "PHASE0" | "BLOCKED" | "FAILED" | "CONFLICT" | "STALL";
  evidence: string[];
}

/** An issue as the tracker has it. */
export interface Listing {
  slug: string;
  number: number;
  title: string;
  /** Issue numbers. */
  blockedBy: number[];
  /** The names of dropped issues whose dependents wait for this one instead. */
  replaces?: string[] | undefined;
  mayTouch: string[];
  mustNotTouch: string[];
  taskClass: string;
  minutes: number;
}

export interface Attempt {
  job: string;
  base: string;
  freeze: string;
  route: Route;
  at: string;
  /** For a job that runs elsewhere: the branch that carries its dispatch, once that is pushed. */
  sent?: string | undefined;
  /** When a ruling last let it go on. */
  excusedAt?: number | undefined;
  /** Why the orchestrator finished its work. */
  finishedBy?: string | undefined;
  /** How it ended without a merge. */
  evidence?: string[] | undefined;
}

export interface IssueState extends Listing {
  /** `ended` waits for its grade, and `held` for a ruling. */
  phase: "pending" | "running" | "ended" | "held" | "merged" | "dropped";
  /** Filed after the final review. */
  fix: boolean;
  attempts: Attempt[];
  failures: number;
  /** What rulings added to MAY TOUCH. */
  allowed: string[];
  /** Dropped blockers without which a ruling lets it be built. */
  without: number[];
  hold?: Hold | undefined;
  merge?: { commit: string | undefined; lines: number };
}

export interface StageState {
  state: "waiting" | "running" | "done" | "skipped";
  note: string;
  /** Agents started so far, and how many of them came before the present ladder. */
  tries: number;
  ladderFrom: number;
  /** The agent at work: its job, its worktree's name, and the commit there. */
  current?: { job: string; place: string; base: string; excusedAt?: number } | undefined;
  last?: { place: string; base: string; problem: string } | undefined;
  hold?: Hold | undefined;
}

export interface Question {
  id: string;
  question: string;
  options: string[];
  /** What its author would choose, and why. */
  proposed: string;
  why: string;
  /** The issue that waits for it, if only one does. */
  issue?: string | undefined;
  /** Set once it has been put to the person. */
  deadline?: number | undefined;
  choice?: string | undefined;
  by?: "silence" | "answer" | "veto" | undefined;
}

export interface Closing {
  commit: string;
  faults: string[];
  questions: { id: string; text: string }[];
  gates: string[];
}

export interface RunState {
  intake: (Intake & { created: string }) | undefined;
  /** Who has filed this run's issues. */
  authors: string[];
  /** What each role that passed its canary resolves to. It never changes afterwards. */
  routes: { role: string; route: Route }[];
  stages: Record<StageName, StageState>;
  freeze: string | undefined;
  issues: IssueState[];
  foreign: string[];
  questions: Question[];
  rulings: { subject: string; line: string }[];
  retired: string[];
  /** Commits on the factory branch that no audit saw, and that a ruling lets stay. */
  accepted: string[];
  killsInARow: number;
  hardStop: string | undefined;
  /** A person has lifted the fast lane's ceiling. */
  ceilingLifted: boolean;
  closing: Closing | undefined;
  outbox: (Update & { seq: number })[];
  spent: { tokens: number; cost: number };
  pullRequest: string | undefined;
  /** The number of events so far. */
  seq: number;
  updated: string;
}

type Changes<T> = { [Key in keyof T]?: T[Key] | null };

/** A change sets the keys that it names; null removes one. */
export type RunEvent =
  | { type: "started"; intake: Intake; author: string }
  | { type: "run"; set: Changes<RunState> }
  | { type: "stage"; stage: StageName; set: Changes<StageState> }
  | { type: "listed"; listing: Listing }
  | { type: "issue"; slug: string; set: Changes<IssueState>; attempt?: Changes<Attempt> }
  | { type: "dispatched"; slug: string; attempt: Omit<Attempt, "at"> }
  | { type: "asked"; question: Question }
  | { type: "question"; id: string; set: Changes<Question> }
  | { type: "noted"; subject: string; text: string }
  | { type: "post"; update: Update }
  | { type: "posted"; seqs: number[] }
  | { type: "spent"; tokens: number; cost: number };

export function initialState(): RunState {
  const stage = (): StageState => ({ state: "waiting", note: "", tries: 0, ladderFrom: 0 });
  return {
    intake: undefined,
    freeze: undefined,
    hardStop: undefined,
    closing: undefined,
    authors: [],
    routes: [],
    issues: [],
    foreign: [],
    questions: [],
    rulings: [],
    retired: [],
    accepted: [],
    outbox: [],
    killsInARow: 0,
    ceilingLifted: false,
    pullRequest: undefined,
    spent: { tokens: 0, cost: 0 },
    seq: 0,
    updated: "",
    stages: Object.fromEntries(STAGES.map((name) => [name, stage()])) as RunState["stages"],
  };
}

export const issueNamed = (state: RunState, slug: string): IssueState | undefined =>
  state.issues.find((issue) => issue.slug === slug);

export const isClosed = ({ phase }: IssueState): boolean =>
  phase === "merged" || phase === "dropped";

export const isOver = ({ state }: StageState): boolean => state === "done" || state === "skipped";

function change(target: object | undefined, changes: object = {}): void {
  const entries = Object.entries(changes).map(([key, value]) => [key, value ?? undefined]);
  Object.assign(target ?? {}, Object.fromEntries(entries));
}

export function applyEvent(state: RunState, event: Stamped<RunEvent>): void {
  state.seq++;
  state.updated = event.at;
  switch (event.type) {
    case "started":
      return change(state, {
        intake: { ...event.intake, created: event.at },
        authors: [event.author],
      });
    case "run":
      return change(state, event.set);
    case "stage":
      return change(state.stages[event.stage], event.set);
    case "listed": {
      const known = issueNamed(state, event.listing.slug);
      if (known) return change(known, event.listing);
      const fix = state.stages["final-review"].state !== "waiting";
      const fresh = { attempts: [], failures: 0, allowed: [], without: [] };
      return void state.issues.push({ ...event.listing, ...fresh, phase: "pending", fix });
    }
    case "issue":
      change(issueNamed(state, event.slug), event.set);
      return change(issueNamed(state, event.slug)?.attempts.at(-1), event.attempt);
    case "dispatched":
      change(issueNamed(state, event.slug), { phase: "running" });
      return void issueNamed(state, event.slug)?.attempts.push({ ...event.attempt, at: event.at });
    case "asked":
      return void state.questions.push(event.question);
    case "question":
      return change(state.questions.find(({ id }) => id === event.id), event.set);
    case "noted":
      return void state.rulings.push({
        subject: event.subject,
        line: `${event.text} (${event.at})`,
      });
    case "post":
      return void state.outbox.push({ ...event.update, seq: state.seq });
    case "posted":
      return change(state, { outbox: state.outbox.filter(({ seq }) => !event.seqs.includes(seq)) });
    case "spent":
      state.spent.tokens += event.tokens;
      state.spent.cost += event.cost;
  }
}
