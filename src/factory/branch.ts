import { join } from "pathe";
import { OWN_IDENTITY, userGit } from "../git/git.ts";
import { type Entry, withEntries } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { branchHead, listWorktrees } from "../git/worktrees.ts";
import { badInput, couldNotRun } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { safeName } from "../system/hash.ts";
import { withLock } from "../system/lock.ts";
import { oneLine } from "../system/text.ts";

/** Files by root-relative path: a text, or an object that the repository holds already. */
export type Contents = Record<string, string | { mode: string; id: string }>;

/** Whoever moves a factory branch holds this, so merges and tracker commits take turns. */
export function withBranch<T>(repo: Repo, branch: string, step: () => Promise<T>): Promise<T> {
  if (!repo.git) throw badInput(`${repo.root} is not in a git repository`, "git init");
  return withLock(join(repo.git.common, `dualring-${safeName(branch)}.lock`), step);
}

export async function requireBranch(repo: Repo, branch: string): Promise<string> {
  const head = await branchHead(repo, branch);
  if (head) return head;
  throw couldNotRun(`The branch ${branch} does not exist`, "restore it from `git reflog`");
}

/** A commit in the user's name if git knows one, else in dualring's. It moves no branch. */
export async function makeCommit(
  repo: Repo,
  tree: string,
  parents: readonly string[],
  message: string,
): Promise<string> {
  const git = userGit(repo.root);
  const args = ["commit-tree", ...parents.flatMap((parent) => ["-p", parent]), tree];
  const stdin = `${message.trimEnd()}\n`;
  return await git.maybe(args, { stdin }) ?? await git(args, { stdin, env: OWN_IDENTITY });
}

/** The tree of a commit with some files added or replaced. No checkout or index is touched. */
export async function treeWith(repo: Repo, commit: string, files: Contents): Promise<string> {
  const git = userGit(repo.root);
  const entries: Entry[] = [];
  for (const [path, content] of Object.entries(files)) {
    const blob = typeof content === "string"
      ? { mode: "100644", id: await git(["hash-object", "-w", "--stdin"], { stdin: content }) }
      : content;
    entries.push({ ...blob, path });
  }
  return await withEntries(repo, commit, entries, git);
}

/** Moves a branch forward in one step. Where someone has it checked out, their files follow. */
export async function moveBranch(repo: Repo, branch: string, from: string, to: string) {
  const checkout = (await listWorktrees(repo))
    .find((worktree) => worktree.branch === branch && exists(worktree.path));
  const moved = checkout
    ? await userGit(checkout.path).attempt(["merge", "-q", "--ff-only", to])
    : await userGit(repo.root).attempt(["update-ref", `refs/heads/${branch}`, to, from]);
  if (moved.code === 0) return;
  throw couldNotRun(
    `Cannot move ${branch}: ${oneLine(moved.stderr, 500)}`,
    checkout ? `switch ${checkout.path} to another branch, then run this again` : "run this again",
  );
}

/** Commits what `edit` returns on top of a branch, unless that changes nothing. Gives its head. */
export function commitOn(
  repo: Repo,
  branch: string,
  message: string,
  edit: (head: string) => Contents | Promise<Contents>,
): Promise<string> {
  return withBranch(repo, branch, async () => {
    const head = await requireBranch(repo, branch);
    const tree = await treeWith(repo, head, await edit(head));
    if (tree === await userGit(repo.root)(["rev-parse", `${head}^{tree}`])) return head;
    const commit = await makeCommit(repo, tree, [head], message);
    await moveBranch(repo, branch, head, commit);
    return commit;
  });
}

/** Pushes `source:destination` pairs, never by force. */
export async function push(repo: Repo, remote: string, ...refspecs: string[]): Promise<void> {
  const pushed = await userGit(repo.root).attempt(["push", "-q", "--", remote, ...refspecs]);
  if (pushed.code === 0) return;
  throw couldNotRun(
    `push failed: ${oneLine(pushed.stderr.replace(/\/\/[^/@\s]+@/g, "//"), 500)}`,
    `make \`git push ${remote}\` work, then run this again`,
  );
}
