import { basename, dirname, isAbsolute, join, relative, resolve } from "pathe";
import { couldNotRun, messageOf } from "../system/errors.ts";
import { exists, ifPresent, readText, stat } from "../system/files.ts";

export const STATE_FOLDER = ".dualring";
export const CONFIG_FILE = "dualring.jsonc";

/** One worktree, or a plain folder. All paths are absolute and free of symlinks. */
export interface Repo {
  root: string;
  /** dualring's own folder in it. Call {@linkcode statePath} to write there. */
  state: string;
  /** This worktree's git folder, and the one that all worktrees share. Absent outside git. */
  git: { dir: string; common: string } | undefined;
}

/** A path with its symlinks resolved, as far as it exists. */
export function realPath(path: string, hops = 0): string {
  const real = ifPresent(() => Deno.realPathSync(path));
  if (real !== undefined || dirname(path) === path) return resolve(real ?? path);
  const here = join(realPath(dirname(path), hops), basename(path));
  // Writing through a dangling link creates its target.
  const dangling = hops < 40 && exists(here) && Deno.lstatSync(here).isSymlink;
  return dangling ? realPath(resolve(dirname(here), Deno.readLinkSync(here)), hops + 1) : here;
}

function gitFolders(root: string): Repo["git"] {
  const entry = join(root, ".git");
  const info = stat(entry);
  if (!info) return undefined;
  if (info.isDirectory) {
    return exists(join(entry, "HEAD")) ? { dir: entry, common: entry } : undefined;
  }
  const dir = resolve(root, readText(entry)?.replace(/^gitdir:/, "").trim() ?? "");
  return { dir, common: resolve(dir, readText(join(dir, "commondir"))?.trim() ?? ".") };
}

/** The worktree that holds a folder. Outside git: the nearest folder in use, else that one. */
export function findRepo(from: string = Deno.cwd()): Repo {
  const start = realPath(resolve(from));
  const at = (root: string, git?: Repo["git"]) => ({ root, state: join(root, STATE_FOLDER), git });
  const above: string[] = [];
  for (let folder = start; folder !== above.at(-1); folder = dirname(folder)) {
    const git = gitFolders(folder);
    if (git) return at(folder, git);
    above.push(folder);
  }
  const inUse = (folder: string) =>
    exists(join(folder, CONFIG_FILE)) || exists(join(folder, STATE_FOLDER, "journal.jsonl"));
  return at(above.find(inUse) ?? start);
}

/** A path relative to the root, or `undefined` for one outside it. */
export function inRepo(repo: Repo, absolute: string): string | undefined {
  const path = relative(repo.root, absolute);
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? undefined : path;
}

/** A path in the state folder, which this creates, hidden from git, if it is not there. */
export function statePath(repo: Repo, ...parts: string[]): string {
  const ignore = join(repo.state, ".gitignore");
  if (!stat(ignore)?.size) {
    try {
      Deno.mkdirSync(repo.state, { recursive: true });
      Deno.writeTextFileSync(ignore, "*\n");
    } catch (error) {
      throw couldNotRun(
        `Cannot write ${repo.state}: ${messageOf(error)}`,
        "make the folder writable, or free some disk space",
      );
    }
  }
  return join(repo.state, ...parts);
}
