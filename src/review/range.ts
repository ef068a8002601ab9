import { resolve } from "pathe";
import { rawGit, treeGit } from "../git/git.ts";
import { findObject, treeOf, withScratchIndex } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Position } from "../git/tree.ts";
import { badInput } from "../system/errors.ts";
import { stat } from "../system/files.ts";

/** The worktree with and without a patch, whether or not it has been applied there. */
async function aroundPatch(repo: Repo, file: string, tree: string) {
  const git = rawGit(repo);
  const applied = (...flags: string[]) =>
    withScratchIndex(repo, tree, async (env) => {
      const { code } = await git.attempt(["apply", "--cached", ...flags, resolve(file)], { env });
      return code === 0 ? await git(["write-tree"], { env }) : undefined;
    });
  const before = await applied("--reverse");
  if (before) return { base: before, tree };
  const after = await applied();
  if (after) return { base: tree, tree: after };
  throw badInput(
    `${file} is not a patch that is in the worktree or applies to it`,
    "name a range, such as --diff main...HEAD",
  );
}

/** The two trees of a patch file, or of `A..B`, `A...B` or `A` as `git diff` reads those. */
export async function treesOf(repo: Repo, range: string, now: Position) {
  if (stat(resolve(range))?.isFile && !await findObject(repo, range, "tree")) {
    return await aroundPatch(repo, range, now.tree);
  }
  const [, from = "", dots, to = ""] = /^(.*?)(?:(\.{2,3})(.*))?$/s.exec(range.trim()) ?? [];
  const named = (ref: string) => ref && ref !== "HEAD" ? ref : now.head;
  const base = await treeOf(repo, named(from));
  if (!dots) return { base, tree: now.tree };
  const tree = await treeOf(repo, named(to));
  if (dots === "..") return { base, tree };
  const ends = await Promise.all(
    [from, to].map((end) => findObject(repo, end || "HEAD", "commit")),
  );
  const fork = await treeGit(repo).maybe(["merge-base", ...ends.map((end) => end ?? "")]);
  if (fork) return { base: await treeOf(repo, fork), tree };
  throw badInput(`The ends of ${range} have no commit in common`, "use two dots");
}
