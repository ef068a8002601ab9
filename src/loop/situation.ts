import { wiringOf } from "../gates/rules/wiring.ts";
import { type Arrival, arrivalsSince, carry, isUnsettled } from "../git/moves.ts";
import { findObject, treeOf } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { type Position, type WorkingTree, workingTree } from "../git/tree.ts";
import type { Baseline } from "./events.ts";
import { type LoopState, openTask } from "./state.ts";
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
  { tree, head, branch, wiring: await wiringOf(repo) }
);

/** What others' commits changed between an earlier position and now. */
export async function arrivals(repo: Repo, then: Omit<Position, "tree">, now: Position) {
  if (then.head === now.head) return [];
  if (then.branch === now.branch) return await arrivalsSince(repo, then.head, now);
  const { branchPoint } = await import("../git/branch-point.ts");
  const joined = await branchPoint(repo, now);
  const switched: Arrival = { from: then.head, to: joined };
  return [switched, ...await arrivalsSince(repo, joined, now)];
}

/** Moves a task to the present commit and branch, and its base past what others brought. */
export async function follow(repo: Repo, task: Task, now: Position): Promise<LoopState> {
  const kept = async (tree: string) =>
    task.restored && !await findObject(repo, tree, "tree") ? await treeOf(repo, task.head) : tree;
  const brought = await arrivals(repo, task, now);
  const base = await carry(repo, await kept(task.base), brought);
  const tree = task.safe.tree === task.base
    ? base
    : await carry(repo, await kept(task.safe.tree), brought);
  const safe = tree === task.safe.tree ? task.safe : { tree };
  return recordIf(repo, (state) => {
    const same = state.task?.startedAt === task.startedAt && state.task.head === task.head;
    return same ? [{ type: "moved", base, head: now.head, branch: now.branch, safe }] : [];
  });
}

/** Looks at the worktree, and brings the open task up to date with what git has done. */
export async function situate(repo: Repo, seen?: WorkingTree): Promise<Situation> {
  const now = seen ?? await workingTree(repo);
  let state = readState(repo);
  const task = openTask(state);
  const moved = task && (task.head !== now.head || task.branch !== now.branch || task.restored);
  const settled = moved && !isUnsettled(repo);
  const parked = !!settled && !task.implicit && task.branch !== null && task.branch !== now.branch;
  if (settled && !parked) state = await follow(repo, task, now);
  return { repo, state, task: openTask(state), now, parked };
}
