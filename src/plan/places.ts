import { join } from "pathe";
import { OWN_IDENTITY, userGit } from "../git/git.ts";
import { overlayTree, treeOf } from "../git/objects.ts";
import { findRepo, type Repo } from "../git/repo.ts";
import type { Position } from "../git/tree.ts";
import { shareTree } from "../git/worktrees.ts";
import { startTask } from "../loop/start.ts";
import { readState } from "../loop/store.ts";
import type { Task } from "../loop/task.ts";
import { exists } from "../system/files.ts";
import { intentOf } from "./goal.ts";
import type { Item, Plan } from "./state.ts";
import type { Ledger } from "./store.ts";

/** Where an item's work is, unless its worktree is gone. */
export function placeOf(home: Repo, { attempt }: Item): Repo | undefined {
  if (!attempt?.worktree) return home;
  const folder = join(home.root, attempt.worktree);
  return exists(join(folder, ".git")) ? findRepo(folder) : undefined;
}

/** The item's own task, open or ended, unless another has taken its place. */
export function taskOf(place: Repo | undefined, item: Item): Task | undefined {
  const task = place && readState(place).task;
  return task?.id === item.id && task.startedAt === item.attempt?.task ? task : undefined;
}

/** A tree without what a blocked or skipped item left in it. */
export const withoutLeftover = async (home: Repo, { leftover }: Plan, tree: string) =>
  leftover ? await overlayTree(home, tree, leftover.base, leftover.files) : tree;

/** A commit of a tree that every worktree can read. No branch moves. */
export async function sharedCommit(
  repo: Repo,
  tree: string,
  parent: string | null,
  subject: string,
) {
  if (parent && await treeOf(repo, parent) === tree) return parent;
  await shareTree(repo, tree);
  return await userGit(repo.root)(
    ["commit-tree", "--no-gpg-sign", ...parent ? ["-p", parent] : [], tree],
    { stdin: `${subject}\n`, env: OWN_IDENTITY },
  );
}

/** A commit that an item's worktree can start from: the checkout's files, committed or not. */
export const startingCommit = (home: Repo, { tree, head }: Omit<Position, "branch">) =>
  sharedCommit(home, tree, head, "Uncommitted work in the plan's checkout");

export const keepRef = (home: Repo, ref: string, commit: string) =>
  userGit(home.root)(["update-ref", ref, commit]);

/** Opens the item's task in a place, and notes the claim. */
export async function openAttempt(
  ledger: Ledger,
  item: Item,
  place: Repo,
  { base, worktree }: { base?: string | undefined; worktree?: string | undefined },
): Promise<Task> {
  const { plan } = ledger;
  const intent = intentOf(place, item, plan);
  const { task: open } = readState(place);
  // A claim that was cut short after it had opened the task.
  const orphan = open && !open.endedAt && !open.implicit && open.id === item.id &&
    open.goal === intent.goal && open.blueprint?.path === intent.blueprint &&
    open.files.join() === item.files.join();
  const task = orphan ? open : await startTask(place, {
    ...intent,
    id: item.id,
    files: [...item.files],
    commitPolicy: plan.commitPolicy,
    upstream: plan.upstream,
    base,
  });
  const attempt = { task: task.startedAt, base: task.base, worktree };
  ledger.record({ type: "claimed", id: item.id, attempt });
  return task;
}
