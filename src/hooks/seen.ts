import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { readDerived, readText, remove, signature, writeDerived } from "../system/files.ts";

/** What the hooks last saw of a worktree, so that each change is looked at once. */
export interface Seen {
  tree?: string;
  head?: string | null;
  branch?: string | null;
  /** The signature of the hosts' settings files. */
  settings?: string;
  /** The task is parked, so its base says nothing about these files. */
  parked?: boolean;
}

const seenFile = (repo: Repo) => join(repo.state, "seen.json");
const editedFile = (repo: Repo) => join(repo.state, "edited.log");

const markOf = (repo: Repo, path: string) =>
  JSON.stringify([path, signature(join(repo.root, path))]);

export const readSeen = (repo: Repo): Seen => readDerived<Seen>(seenFile(repo)) ?? {};

export function writeSeen(repo: Repo, seen: Seen): void {
  writeDerived(statePath(repo, "seen.json"), seen);
  remove(editedFile(repo));
}

/** Notes files that an edit hook has gated as they are now. Appending needs no lock. */
export function noteEdited(repo: Repo, paths: readonly string[]): void {
  const marks = paths.map((path) => `${markOf(repo, path)}\n`).join("");
  Deno.writeTextFileSync(editedFile(repo), marks, { append: true });
}

/** The paths that edit hooks have gated since the last look, the oldest first. */
export const editedPaths = (repo: Repo): string[] =>
  (readText(editedFile(repo)) ?? "").split("\n").slice(0, -1).map((row) => JSON.parse(row)[0]);

/** Tells the files that an edit hook has gated since the last look, and nobody has changed since. */
export function gatedByEdits(repo: Repo): (path: string) => boolean {
  const marks = new Set(readText(editedFile(repo))?.split("\n"));
  return (path) => marks.size > 0 && marks.has(markOf(repo, path));
}
