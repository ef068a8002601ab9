import type { Stamped } from "../system/journal.ts";
import { advance } from "./advance.ts";
import type { Baseline, LoopEvent } from "./events.ts";
import { isRunning, type Task } from "./task.ts";

/** One agent session's present or last turn. */
export interface Turn {
  session: string;
  /** The tree when it began; empty if no hook saw that. */
  tree: string;
  /** Between a prompt and the stop that was let through. */
  active: boolean;
  /** When it last did something. */
  at: string;
  /** Who changed files in it: subagents by id, and "" for the session itself. */
  writers: string[];
  blocks: number;
  /** The tree of the latest block, and how many blocks it has had. */
  blockedOn: { tree: string; times: number } | null;
  /** The tree on which a check outlasted the stop budget. */
  slowOn: string | null;
}

/** All that the journal of one worktree folds to. */
export interface LoopState {
  /** The open task, or else the last one. */
  task: Task | null;
  /** What the next implicit task starts from. */
  baseline: Baseline | null;
  turns: Turn[];
  /** Since when the task's clock has run; null while nobody works. */
  clock: string | null;
}

/** A longer silence is taken for a break, not for work. */
const IDLE_SECONDS = 300;
const SESSIONS_KEPT = 16;
/** A session that has been silent this long in mid-turn has probably been closed. */
const ABANDONED_MS = 30 * 60_000;

export const initialState = (): LoopState => ({
  task: null,
  baseline: null,
  turns: [],
  clock: null,
});

export const openTask = ({ task }: LoopState): Task | undefined =>
  task && !task.endedAt ? task : undefined;

export const turnOf = (state: LoopState, session: string): Turn | undefined =>
  state.turns.find((turn) => turn.session === session);

/** The sessions in which an agent is working now. */
export const liveTurns = (state: LoopState): Turn[] =>
  state.turns.filter((turn) => turn.active && Date.now() - Date.parse(turn.at) < ABANDONED_MS);

function beginTurn(state: LoopState, session: string, tree: string, at: string): Turn {
  const counts = { writers: [], blocks: 0, blockedOn: null, slowOn: null };
  const turn: Turn = { session, tree, active: true, at, ...counts };
  const others = state.turns.filter((other) => other.session !== session);
  state.turns = [...others, turn].slice(-SESSIONS_KEPT);
  return turn;
}

function applyToTurns(state: LoopState, event: Stamped<LoopEvent>): void {
  if (event.type === "turn") {
    beginTurn(state, event.session, event.tree, event.at).active = event.prompted;
    state.baseline = event.baseline ?? state.baseline;
  }
  if (event.type !== "touched" && event.type !== "stop") return;
  const known = turnOf(state, event.session);
  // No prompt reaches a worktree that the session only visits, so a new change begins its turn.
  const over = event.type === "touched" && known?.tree === "" && !known.active;
  const turn = known && !over ? known : beginTurn(state, event.session, "", event.at);
  turn.at = event.at;
  if (event.type === "touched") {
    turn.active = true;
    turn.writers = [...new Set([...turn.writers, event.agent ?? ""])];
    return;
  }
  turn.active = event.answer === "blocked" || event.answer === "slow";
  if (event.answer === "slow") turn.slowOn = event.tree;
  if (!turn.active) return;
  turn.blocks++;
  const before = turn.blockedOn?.tree === event.tree ? turn.blockedOn.times : 0;
  turn.blockedOn = { tree: event.tree, times: before + 1 };
}

function runClock(state: LoopState, event: Stamped<LoopEvent>): void {
  const { task, clock } = state;
  const afterWaiting = event.type === "turn" || event.type === "resume";
  const seconds = clock ? (Date.parse(event.at) - Date.parse(clock)) / 1000 : 0;
  if (task && isRunning(task) && !afterWaiting && seconds > 0 && seconds <= IDLE_SECONDS) {
    task.used.seconds += seconds;
  }
  const resting = event.type === "pause" ||
    (event.type === "stop" && !turnOf(state, event.session)?.active);
  state.clock = resting ? null : event.at;
}

function newTask(event: Stamped<LoopEvent & { type: "init" }>, earlier: Task | null): Task {
  const { tree: base, head, branch, wiring, reflog } = event.from;
  const { faults = [], blocked = [], waivers = {}, contests = {} } = event.inherits && earlier ||
    {};
  return {
    ...event.charter,
    ...{ base, head, branch, wiring, reflog, safe: event.safe, blocked, waivers, contests },
    faults: faults.map((fault) => ({ ...fault, iteration: 0 })),
    startedAt: event.at,
    status: "inner_running",
    inner: 0,
    outer: 0,
    used: { tokens: 0, seconds: 0, cost: 0 },
  };
}

/** Folds one event into the state. */
export function apply(state: LoopState, event: Stamped<LoopEvent>): void {
  if (typeof event.type !== "string" || !event.at) throw new Error("not an event");
  applyToTurns(state, event);
  runClock(state, event);
  if (event.type === "init") state.task = newTask(event, state.task);
  else if (state.task) advance(state.task, event);
  if (event.type === "baseline" && state.baseline) state.baseline.tree = event.tree;
  if (event.type === "rewired") {
    for (const holder of [state.baseline, openTask(state)]) {
      if (holder) holder.wiring = { ...holder.wiring, ...event.files };
    }
  }
  if (event.type === "restored") state.baseline = null;
  if (event.type === "converged" || event.type === "closed") {
    state.baseline = event.now ?? state.baseline;
  }
}
