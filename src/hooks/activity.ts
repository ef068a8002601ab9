import { wiringOf } from "../gates/rules/wiring.ts";
import { type Repo, statePath } from "../git/repo.ts";
import type { Baseline, Charter, LoopEvent } from "../loop/events.ts";
import { type LoopState, openTask, turnOf } from "../loop/state.ts";
import { readState, record, recordIf } from "../loop/store.ts";
import { isRunning } from "../loop/task.ts";
import { remove } from "../system/files.ts";
import type { Origin } from "./event.ts";

const TICK_MS = 30_000;
/** A long turn is noted again after this, so that it is not taken for an abandoned one. */
const STILL_HERE_MS = 5 * 60_000;

const IMPLICIT: Charter = {
  id: "implicit",
  implicit: true,
  files: [],
  limits: { iterations: 0, repeats: 0, steps: 0, seconds: 0, tokens: 0, cost: 0 },
  overrides: {},
  unattended: false,
  commitPolicy: "manual",
};

/** Where no hook saw the turn begin, all that is not committed is taken as its work. */
async function baselineAtHead(repo: Repo): Promise<Baseline> {
  const [{ workingTree }, { treeOf }] = await Promise.all([
    import("../git/tree.ts"),
    import("../git/objects.ts"),
  ]);
  const { head, branch } = await workingTree(repo);
  return { tree: await treeOf(repo, head), head, branch, wiring: await wiringOf(repo) };
}

/** Keeps a started task's clock going, with few enough events that the journal stays small. */
export function noteWork(repo: Repo, state: LoopState = readState(repo)): LoopState {
  const task = openTask(state);
  if (!task || task.implicit || !isRunning(task)) return state;
  const since = state.clock ? Date.now() - Date.parse(state.clock) : Infinity;
  const left = task.limits.seconds ? (task.limits.seconds - task.used.seconds) * 1000 : Infinity;
  return since < Math.min(TICK_MS, left) ? state : record(repo, { type: "tick" });
}

/** Notes that an agent changed files. The first change with no task open opens an implicit one. */
export async function noteChange(repo: Repo, { session, agent }: Origin): Promise<LoopState> {
  const state = readState(repo);
  const turn = turnOf(state, session);
  const noted = turn?.active && turn.writers.includes(agent ?? "") &&
    Date.now() - Date.parse(turn.at) < STILL_HERE_MS;
  if (openTask(state) && noted) {
    return noteWork(repo, state);
  }
  const from = state.baseline ?? await baselineAtHead(repo);
  return recordIf(repo, (latest) => {
    const touched: LoopEvent = { type: "touched", session, agent };
    if (openTask(latest)) return [touched];
    remove(statePath(repo, "task"));
    const safe = { tree: from.tree };
    return [{ type: "init", charter: IMPLICIT, from, safe, inherits: false }, touched];
  });
}
