import { dirname, join } from "pathe";
import { badInput, couldNotRun, refused } from "../system/errors.ts";
import { exists, remove } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { oneLine, someOf } from "../system/text.ts";
import { fields, OWN_IDENTITY, treeGit, userGit } from "./git.ts";
import { findRepo, realPath, type Repo } from "./repo.ts";
import { requireCommittable } from "./submodules.ts";
import { workingTree } from "./tree.ts";

export interface Worktree {
  path: string;
  head: string | undefined;
  /** Absent on a detached HEAD. */
  branch: string | undefined;
}

export interface WorktreeRequest {
  /** Absolute. */
  path: string;
  /** The full id of the commit to check out. */
  commit: string;
  /** A branch to create there. Without one, HEAD is detached. */
  branch?: string | undefined;
  /** Root-relative files that must be on disk. */
  files?: readonly string[] | undefined;
}

/** git reads every worktree's records while it adds or removes one, and trips over half of one. */
function oneAtATime<T>(repo: Repo, step: () => Promise<T>): Promise<T> {
  if (!repo.git) throw badInput(`${repo.root} is not in a git repository`, "git init");
  return withLock(join(repo.git.common, "dualring-worktrees.lock"), step);
}

/** Every worktree that git knows, the main one first. */
export async function listWorktrees(repo: Repo): Promise<Worktree[]> {
  const listing = await userGit(repo.root)(["worktree", "list", "--porcelain", "-z"]);
  return listing.split("\0\0").filter(Boolean).map((record) => {
    const value = (key: string) =>
      fields(record).find((row) => row.startsWith(key))?.slice(key.length);
    const path = realPath(value("worktree ") ?? "");
    return { path, head: value("HEAD "), branch: value("branch refs/heads/") };
  });
}

/** The commit that a local branch points at. */
export const branchHead = (repo: Repo, branch: string): Promise<string | undefined> =>
  userGit(repo.root).maybe(["rev-parse", "--verify", "--quiet", `refs/heads/${branch}^{commit}`]);

/** Why a worktree is not a clean checkout of the request, or `undefined` if it is. */
export async function verifyWorktree(request: WorktreeRequest): Promise<string | undefined> {
  const { path, commit, branch, files = [] } = request;
  if (!exists(join(path, ".git"))) return `${path} is not a worktree`;
  const now = await workingTree(findRepo(path));
  if (now.head !== commit) return `its HEAD is ${now.head}, not ${commit}`;
  if (now.branch !== (branch ?? null)) return `it is on ${now.branch ?? "no branch"}`;
  const missing = files.filter((file) => !exists(join(path, file)));
  if (missing.length > 0) return `it lacks ${someOf(missing)}`;
  const wanted = await userGit(path)(["rev-parse", `${commit}^{tree}`]);
  return now.tree === wanted ? undefined : `its files differ from ${commit}`;
}

async function discard(repo: Repo, path: string): Promise<void> {
  const args = ["worktree", "remove", "--force", "--force", path];
  const git = userGit(repo.root);
  if ((await git.attempt(args)).code === 0) return;
  // git gives up on a worktree that is half made or half removed, but forgets one that is gone.
  remove(path);
  await git.attempt(args);
}

/** Makes a verified worktree. It refuses a path or branch that exists, and undoes a failure. */
export async function createWorktree(repo: Repo, request: WorktreeRequest): Promise<Repo> {
  const { commit, branch } = request;
  const path = realPath(request.path);
  const git = userGit(repo.root);
  const undo = async () => {
    await discard(repo, path);
    if (branch) await git.attempt(["update-ref", "-d", `refs/heads/${branch}`, commit]);
  };
  await oneAtATime(repo, async () => {
    if (exists(path)) throw refused(`${path} exists already`);
    if (branch && await branchHead(repo, branch)) {
      throw refused(`The branch ${branch} exists already`);
    }
    Deno.mkdirSync(dirname(path), { recursive: true });
    const how = branch ? ["--no-track", "-b", branch] : ["--detach"];
    // --force takes over the record of a worktree whose folder someone deleted.
    const added = await git.attempt(["worktree", "add", "-q", "--force", ...how, path, commit]);
    if (added.code === 0) return;
    await undo();
    throw couldNotRun(`Cannot create the worktree ${path}: ${oneLine(added.stderr, 600)}`);
  });
  const fault = await verifyWorktree({ ...request, path });
  if (!fault) return findRepo(path);
  await oneAtATime(repo, undo);
  throw couldNotRun(`The new worktree ${path} is not usable: ${fault}`);
}

/** Copies a tree that {@linkcode workingTree} noted into the repository's own object store. */
export async function shareTree(worktree: Repo, tree: string): Promise<void> {
  await requireCommittable(worktree, tree);
  const args = ["pack-objects", "--revs", "--local", "--stdout", "-q"];
  const pack = await treeGit(worktree).attempt(args, { stdin: `${tree}\n` });
  if (pack.code !== 0) throw couldNotRun(`Cannot read the tree ${tree}: ${oneLine(pack.stderr)}`);
  await userGit(worktree.root)(["unpack-objects", "-q"], { stdin: pack.bytes });
}

/** Untracked things that no tree holds: nested repositories and very large files. */
async function beyondGit(worktree: Repo, oversized: readonly string[]): Promise<string[]> {
  const others = ["ls-files", "-z", "--others", "--exclude-standard"];
  const nested = fields(await userGit(worktree.root)(others)).filter((path) => path.endsWith("/"));
  return [...oversized, ...nested];
}

/**
 * Removes a linked worktree, but never its branch. Work that no branch holds is first saved as a
 * commit under `refs/dualring/kept/`, and that ref is returned. A `scratch` one holds nobody's work.
 */
export async function removeWorktree(
  repo: Repo,
  folder: string,
  { scratch = false } = {},
): Promise<string | undefined> {
  const path = realPath(folder);
  const linked = (await oneAtATime(repo, () => listWorktrees(repo))).slice(1);
  if (!linked.some((worktree) => worktree.path === path)) {
    if (scratch) remove(path);
    if (exists(path)) throw refused(`${path} is not a linked worktree of this repository`);
    return;
  }
  const inner = linked.find((other) => other.path.startsWith(`${path}/`) && exists(other.path));
  if (inner) throw refused(`${path} holds the worktree ${inner.path}`, "remove that one first");

  let kept: string | undefined;
  if (!scratch && exists(join(path, ".git"))) {
    const worktree = findRepo(path);
    const git = userGit(path);
    const { tree, head, branch, oversized } = await workingTree(worktree);
    const unsaved = await beyondGit(worktree, oversized);
    if (unsaved.length > 0) {
      throw refused(`${path} holds what git cannot save: ${someOf(unsaved)}`, "move or delete it");
    }
    const clean = head && tree === await git(["rev-parse", `${head}^{tree}`]);
    const held = clean && (branch || await git(["for-each-ref", "--count=1", "--contains", head]));
    if (!held) {
      await shareTree(worktree, tree);
      const commit = await git(
        ["commit-tree", "--no-gpg-sign", ...head ? ["-p", head] : [], tree],
        { stdin: `Work left in ${branch ?? "a worktree"}`, env: OWN_IDENTITY },
      );
      kept = `refs/dualring/kept/${commit.slice(0, 12)}`;
      await git(["update-ref", kept, commit]);
    }
  }
  await oneAtATime(repo, async () => {
    // Without its .git file, what a crash leaves of the folder is never taken for someone's work.
    remove(join(path, ".git"));
    remove(path);
    await discard(repo, path);
  });
  return kept;
}

/** Deletes a branch only if `into` contains all of it. True if the branch is gone. */
export async function deleteMergedBranch(
  repo: Repo,
  branch: string,
  into: string,
): Promise<boolean> {
  const git = userGit(repo.root);
  const head = await branchHead(repo, branch);
  if (!head) return true;
  if ((await git.attempt(["merge-base", "--is-ancestor", head, into])).code !== 0) return false;
  return (await git.attempt(["update-ref", "-d", `refs/heads/${branch}`, head])).code === 0;
}
