import { changesBetween, touchedPaths } from "./diff.ts";
import { addLitter, canBeLitter } from "./outside.ts";
import type { Repo } from "./repo.ts";
import { type WorkingTree, workingTree } from "./tree.ts";

/**
 * Looks at the worktree after tools ran in it. The caches and reports that they left are kept out
 * of the tree; `changed` names whatever else differs from `before`.
 */
export async function settleTree(
  repo: Repo,
  before: string,
): Promise<{ now: WorkingTree; changed: string[] }> {
  let now = await workingTree(repo);
  let changes = await changesBetween(repo, before, now.tree);
  const litter = changes.filter(({ status, path }) => status === "added" && canBeLitter(path));
  if (litter.length > 0) {
    addLitter(repo, litter.map(({ path }) => path));
    now = await workingTree(repo);
    changes = await changesBetween(repo, before, now.tree);
  }
  return { now, changed: touchedPaths(changes) };
}
