import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { readDerived, readText, remove, writeDerived } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { withLockSync } from "../system/lock.ts";

/**
 * Where this worktree last saw a file properly frozen. It covers what no commit and no base holds
 * yet. It only ever adds to the rules, so losing it fakes nothing that CI would catch.
 */
export interface Sighting {
  tree: string;
  /** Who found the file changed since: a check, or the hook after an agent's own command. */
  broken?: "check" | "call" | undefined;
  /** It came about as a copy of another frozen file, or by moving one, so it may go again. */
  copy?: boolean | undefined;
  /** The trees at which the file's text was first seen as each of its last versions. */
  trail?: string[] | undefined;
  digest?: string | undefined;
}

interface Stored {
  format: 1;
  /** Sightings hold on one branch only, since another rightly has other files. */
  branch: string;
  files: Record<string, Sighting>;
}

const FILE = "frozen.json";
const TRAIL_KEPT = 100;

function branchOf(repo: Repo): string {
  const head = repo.git && readText(join(repo.git.dir, "HEAD"));
  return head?.startsWith("ref:") ? head.trim() : "";
}

export function sightings(repo: Repo): Map<string, Sighting> {
  const stored = readDerived<Stored | null>(join(repo.state, FILE));
  const valid = stored?.format === 1 && stored.branch === branchOf(repo);
  return new Map(valid ? Object.entries(stored.files) : []);
}

function followed(repo: Repo, path: string, old: Sighting | undefined, now: Sighting): Sighting {
  const { trail = [], digest: last } = old ?? {};
  const digest = now.broken ? last : keyOf(readText(join(repo.root, path)) ?? "");
  return {
    ...now,
    digest,
    trail: digest === last ? trail : [...trail, now.tree].slice(-TRAIL_KEPT),
  };
}

/** Notes sightings. `undefined` forgets one. */
export function noteSightings(repo: Repo, news: Iterable<[string, Sighting | undefined]>): void {
  const changes = [...news];
  if (changes.length === 0) return;
  withLockSync(statePath(repo, "frozen.lock"), () => {
    const all = sightings(repo);
    for (const [path, sighting] of changes) {
      if (sighting) all.set(path, followed(repo, path, all.get(path), sighting));
      else all.delete(path);
    }
    const stored: Stored = { format: 1, branch: branchOf(repo), files: Object.fromEntries(all) };
    writeDerived(statePath(repo, FILE), stored);
  });
}

/** For a rollback, which takes back uncommitted mapping lines along with their tests. */
export const forgetSightings = (repo: Repo): void => remove(join(repo.state, FILE));
