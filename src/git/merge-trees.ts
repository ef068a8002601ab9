import { couldNotRun } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import { fields, treeGit } from "./git.ts";
import { commitTree } from "./objects.ts";
import type { Repo } from "./repo.ts";

/** The three-way merge of trees, touching no file. Conflicted files hold git's markers in it. */
export async function mergeTrees(repo: Repo, base: string, ours: string, theirs: string) {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  const origin = await commitTree(repo, base, "base");
  const sides = await Promise.all([ours, theirs].map((id) => commitTree(repo, id, "side", origin)));
  const { code, stdout, stderr } = await treeGit(repo).attempt(
    ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides],
  );
  const [tree, ...conflicts] = fields(stdout);
  if (code > 1 || !tree) throw couldNotRun(`git cannot merge: ${oneLine(stderr, 600)}`);
  return { tree, conflicts };
}
