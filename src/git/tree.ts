import { basename, join } from "pathe";
import {
  exists,
  lstat,
  readDerived,
  remove,
  signature,
  stat,
  writeDerived,
} from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { asFields, fields, type Git, storeFolder, treeGit } from "./git.ts";
import { isByteName } from "./names.ts";
import { litterSignature, MAX_UNTRACKED_BYTES, outsideTree } from "./outside.ts";
import type { Repo } from "./repo.ts";

/** Where a worktree stands. */
export interface Position {
  /** The id of its files, tracked and untracked but not ignored: what evidence is bound to. */
  tree: string;
  /** The commit checked out; null before the first one and outside git. */
  head: string | null;
  /** Null on a detached HEAD and outside git. */
  branch: string | null;
}

export interface WorkingTree extends Position {
  /** Untracked files left out for their size. */
  oversized: string[];
}

/** What the private index held when its tree was last written. */
interface Memo {
  tree: string;
  /** Signatures of all that decides which files belong. */
  membership: string;
  /** git compares whole seconds, so it would miss a second write to these files. */
  recent: Record<string, string>;
}

const RECENT_MS = 2000;
/** Words before the path in each kind of `git status --porcelain=v2` line. */
const WORDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Starts the private index again from the user's, without the flags that hide changes. */
async function seedIndex(repo: Repo, git: Git, index: string): Promise<void> {
  remove(index);
  const source = repo.git && join(repo.git.dir, "index");
  const written = source && stat(source)?.mtime;
  if (!written) return;
  Deno.copyFileSync(source, index);
  // git rereads files that are as new as their index, so the copy must not look newer.
  Deno.utimeSync(index, written, written);
  const flagged = fields(await git(["ls-files", "-v", "-z"])).filter((row) => /^[a-zS]/.test(row));
  if (flagged.length === 0) return;
  const sparse = await git.maybe(["config", "--type=bool", "core.sparseCheckout"]) === "true";
  const paths = flagged.map((row) => row.slice(2))
    .filter((path) => !sparse || exists(join(repo.root, path)));
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) {
    await git(["update-index", flag, "-z", "--stdin"], { stdin: asFields(paths) });
  }
}

/** What differs between the private index and the files, in one call to git. */
async function scan(repo: Repo, git: Git) {
  const rows = fields(
    await git([
      ...["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"],
      ...["--untracked-files=all", "--ignore-submodules=dirty"],
    ]),
  );
  const header = (name: string, absent: string) => {
    const value = rows.find((row) => row.startsWith(`# branch.${name} `))?.split(" ")[2];
    return repo.git && value && value !== absent ? value : null;
  };
  const outside = outsideTree(repo);
  const changed: string[] = [];
  const oversized: string[] = [];
  for (const row of rows) {
    const words = WORDS_BEFORE_PATH[row.charAt(0)];
    if (words === undefined || (row[0] === "1" && row[3] === ".")) continue;
    const path = row.split(" ").slice(words).join(" ");
    if (row[0] !== "?") changed.push(path);
    else if (!outside(path)) {
      const size = lstat(join(repo.root, path))?.size ?? 0;
      (size > MAX_UNTRACKED_BYTES ? oversized : changed).push(path);
    }
  }
  const position = { head: header("oid", "(initial)"), branch: header("head", "(detached)") };
  return { changed, found: { ...position, oversized } };
}

/** Brings an index up to date with the named files, whether they came, changed or went. */
export async function updateIndex(repo: Repo, git: Git, paths: Iterable<string>): Promise<void> {
  const isFile = (path: string) => {
    // git looks for itself, and takes the file out if it is gone.
    if (isByteName(path)) return true;
    const info = lstat(join(repo.root, path));
    return info && (!info.isDirectory || exists(join(repo.root, path, ".git")));
  };
  const { present = [], gone = [] } = Object.groupBy(paths, (p) => isFile(p) ? "present" : "gone");
  const update = (flags: string[], list: string[]) =>
    git(["update-index", ...flags, "-z", "--stdin"], { stdin: asFields(list) });
  if (gone.length > 0) await update(["--force-remove"], gone);
  if (present.length > 0) await update(["--add", "--remove", "--replace"], present);
}

/** Runs a step that uses the private indexes, which only one process may do at a time. */
export function withIndex<T>(repo: Repo, step: () => Promise<T>): Promise<T> {
  const store = storeFolder(repo);
  const clear = (ending: string) => {
    for (const index of ["index", "raw-index"]) remove(join(store, `${index}.${ending}`));
  };
  return withLock(join(store, "lock"), () => {
    // Under our lock, a lock of git's can only be left over from a killed process.
    clear("lock");
    return step().catch(() => {
      // An index may be torn, or name objects that the user's `git gc` took. Both start afresh.
      clear("json");
      return step();
    });
  });
}

/** Identifies the worktree as it is now. If nothing changed, that costs one `git status`. */
export async function workingTree(repo: Repo): Promise<WorkingTree> {
  const now = await ownFiles(repo);
  if (!repo.git || !exists(join(repo.root, ".gitmodules"))) return now;
  return await (await import("./submodules.ts")).withSubmodules(repo, now, workingTree);
}

function ownFiles(repo: Repo): Promise<WorkingTree> {
  return withIndex(repo, async () => {
    const git = treeGit(repo);
    const index = join(storeFolder(repo), "index");
    const memoFile = `${index}.json`;
    const signatureOf = (path: string) => signature(join(repo.root, path));
    const membership = [
      repo.git && signature(join(repo.git.dir, "index")),
      repo.git && signature(join(repo.git.common, "info/exclude")),
      litterSignature(repo),
    ].join();

    const memo = readDerived<Memo>(memoFile);
    const rewritten = Object.entries(memo?.recent ?? {})
      .some(([path, was]) => signatureOf(path) !== was);
    let seen = memo?.membership === membership && !rewritten ? await scan(repo, git) : undefined;
    if (memo && seen?.changed.length === 0) return { tree: memo.tree, ...seen.found };

    remove(memoFile);
    let recent = memo?.recent ?? {};
    if (!seen || seen.changed.some((path) => basename(path) === ".gitignore")) {
      await seedIndex(repo, git, index);
      seen = await scan(repo, git);
      recent = {};
    }
    const since = Date.now() - RECENT_MS;
    const isRecent = (path: string) => Number(lstat(join(repo.root, path))?.ctime) > since;
    recent = Object.fromEntries(
      [...Object.keys(recent), ...seen.changed].filter(isRecent).map((p) => [p, signatureOf(p)]),
    );
    await updateIndex(repo, git, seen.changed);
    const tree = await git(["write-tree"]);
    writeDerived(memoFile, { tree, membership, recent } satisfies Memo);
    return { tree, ...seen.found };
  });
}
