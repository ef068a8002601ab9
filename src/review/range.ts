import { treeGit } from "../git/git.ts";
import { findObject, treeOf } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Position } from "../git/tree.ts";
import { badInput } from "../system/errors.ts";

/** The two trees of a range as `git diff` reads it: `A..B`, `A...B`, or `A` up to the worktree. */
export async function treesOf(repo: Repo, range: string, now: Position) {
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
