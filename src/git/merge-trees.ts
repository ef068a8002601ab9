import { couldNotRun } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import { fields, type Git, treeGit } from "./git.ts";
import { commitTree } from "./objects.ts";
import type { Repo } from "./repo.ts";

/** The merge of two commits, touching no file. Conflicted files hold git's markers in its tree. */
export async function mergeCommits(git: Git, sides: readonly string[]) {
  const { code, stdout, stderr } = await git.attempt(
    ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides],
  );
  const [tree, ...conflicts] = fields(stdout);
  if (code > 1 || !tree) throw couldNotRun(`git cannot merge: ${oneLine(stderr, 600)}`);
  return { tree, conflicts };
}

/** The three-way merge of trees, in the private store. */
export async function mergeTrees(repo: Repo, base: string, ours: string, theirs: string) {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const origin = await commitTree(repo, base, "base");
  const sides = await Promise.all([ours, theirs].map((id) => commitTree(repo, id, "side", origin)));
  return await mergeCommits(treeGit(repo), sides);
}
