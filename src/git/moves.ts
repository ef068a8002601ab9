import { join } from "pathe";
import { exists } from "../system/files.ts";
import { treeGit } from "./git.ts";
import { mergeTrees } from "./merge-trees.ts";
import { overlayTree, treeOf } from "./objects.ts";
import type { Repo } from "./repo.ts";

/** A change that came from elsewhere, as the commits before and after it. */
export interface Arrival {
  from: string | null;
  to: string | null;
}

const inGit = ({ git }: Repo, name: string) => !!git && exists(join(git.dir, name));

export const isRebasing = (repo: Repo): boolean =>
  inGit(repo, "rebase-merge") || inGit(repo, "rebase-apply");

export const isMerging = (repo: Repo): boolean => inGit(repo, "MERGE_HEAD");

/** Whether a rebase or merge has stopped half way, with other people's changes in the files. */
export const isUnsettled = (repo: Repo): boolean => isRebasing(repo) || isMerging(repo);

export const isAncestor = async (repo: Repo, older: string, newer: string): Promise<boolean> =>
  await treeGit(repo).maybe(["merge-base", "--is-ancestor", older, newer]) !== undefined;

/** `tree` with the changes of each arrival merged in. Where the two conflict, the arrival wins. */
export async function carry(repo: Repo, tree: string, arrivals: readonly Arrival[]) {
  for (const arrival of arrivals) {
    const [from, to] = await Promise.all([treeOf(repo, arrival.from), treeOf(repo, arrival.to)]);
    const merged = await mergeTrees(repo, from, tree, to);
    tree = await overlayTree(repo, merged.tree, to, merged.conflicts);
  }
  return tree;
}
