import { type Repo, statePath } from "../git/repo.ts";
import { readDerived, writeDerived } from "../system/files.ts";
import { withLockSync } from "../system/lock.ts";

/** What the hooks last saw of a worktree, so that each change is looked at once. */
export interface Seen {
  tree?: string;
  head?: string | null;
  branch?: string | null;
  /** The signature of the hosts' settings files. */
  settings?: string;
  /** The task is parked, so its base says nothing about these files. */
  parked?: boolean;
  /** Signatures of the files that edit hooks have gated since `tree`. */
  edited?: Record<string, string>;
}

const fileOf = (repo: Repo) => statePath(repo, "seen.json");

export const readSeen = (repo: Repo): Seen => readDerived<Seen>(fileOf(repo)) ?? {};

/** Replaces what was seen, and gives what it was before. */
export function updateSeen(repo: Repo, change: (seen: Seen) => Seen): Seen {
  return withLockSync(`${fileOf(repo)}.lock`, () => {
    const before = readSeen(repo);
    writeDerived(fileOf(repo), change(before));
    return before;
  });
}
