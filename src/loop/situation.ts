import { wiringOf } from "../gates/rules/wiring.ts";
import { type Arrival, carry, isMerging, isRebasing } from "../git/moves.ts";
import { findObject, treeOf } from "../git/objects.ts";
import { makesCommit, movesSince, reflogMark } from "../git/reflog.ts";
import type { Repo } from "../git/repo.ts";
import { type Position, type WorkingTree, workingTree } from "../git/tree.ts";
import type { Baseline, Footing } from "./events.ts";
import { liveTurns, type LoopState, openTask } from "./state.ts";
import { readState, recordIf } from "./store.ts";
import type { Task } from "./task.ts";

/** Where a worktree and its task stand at one moment. */
export interface Situation {
  repo: Repo;
  state: LoopState;
  /** The open task. Its config is `loadConfig(repo, task.base)`. */
  task: Task | undefined;
  now: WorkingTree;
  /** The task was started on another branch, and waits there. */
  parked: boolean;
}

export const baselineAt = async (
  repo: Repo,
  { tree, head, branch }: Position,
): Promise<Baseline> => (
  { tree, head, branch, wiring: await wiringOf(repo), reflog: reflogMark(repo) }
);

const history = () => import("../git/arrivals.ts");

/** The tree of the person's last prompt, moved past what others' commits have brought since. */
export async function turnBase({ repo, state: { baseline }, now }: Situation) {
  if (!baseline || baseline.head === now.head) return baseline?.tree;
  const brought = await (await history()).arrivalsBetween(repo, baseline, now, baseline.reflog);
  return await carry(repo, baseline.tree, brought);
}

/** A tree that went with the state folder gives way to the last commit before the task's own. */
async function orLastCommit(repo: Repo, task: Task, tree: string): Promise<string> {
  if (!task.restored || await findObject(repo, tree, "tree")) return tree;
  const first = movesSince(repo, task.reflog).find(makesCommit);
  return await treeOf(repo, first ? first.from : task.head);
}

/** Moves a task to the present commit and branch, and its base past what others brought. */
export async function follow(repo: Repo, task: Task, now: Position): Promise<LoopState> {
  const state = readState(repo);
  const turn = task.implicit
    ? task.reflog
    : liveTurns(state).length > 0
    ? state.baseline?.reflog
    : undefined;
  const past = async ({ base: was, safe }: Footing, brought: Arrival[]): Promise<Footing> => {
    const move = async (tree: string) => carry(repo, await orLastCommit(repo, task, tree), brought);
    const base = await move(was);
    const tree = safe.tree === was ? base : await move(safe.tree);
    return { base, safe: tree === safe.tree ? safe : { tree } };
  };
  const { arrivalsBetween, pendingArrivals } = await history();
  const committed = await past(
    task.beforeMerge ?? task,
    task.head === now.head ? [] : await arrivalsBetween(repo, task, now, turn),
  );
  const beforeMerge = isMerging(repo) ? committed : undefined;
  const footing = beforeMerge
    ? await past(committed, await pendingArrivals(repo, task, now, turn))
    : committed;
  const { head, branch } = now;
  return recordIf(repo, (latest) => {
    const same = latest.task?.startedAt === task.startedAt && latest.task.head === task.head;
    return same ? [{ type: "moved", ...footing, head, branch, beforeMerge }] : [];
  });
}

/** Looks at the worktree, and brings the open task up to date with what git has done. */
export async function situate(repo: Repo, seen?: WorkingTree): Promise<Situation> {
  const now = seen ?? await workingTree(repo);
  let state = readState(repo);
  const task = openTask(state);
  const moved = task && (task.head !== now.head || task.branch !== now.branch || task.restored ||
    isMerging(repo) !== !!task.beforeMerge);
  const settled = moved && !isRebasing(repo);
  const parked = !!settled && !task.implicit && task.branch !== null && task.branch !== now.branch;
  if (settled && !parked) state = await follow(repo, task, now);
  return { repo, state, task: openTask(state), now, parked };
}
