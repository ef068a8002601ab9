import { join } from "pathe";
import { realPath, type Repo } from "../../git/repo.ts";
import {
  branchHead,
  deleteMergedBranch,
  listWorktrees,
  removeWorktree,
} from "../../git/worktrees.ts";
import { exists, listDirectory, readText, writeAtomic } from "../../system/files.ts";
import { isLocked } from "../../system/lock.ts";
import { lines } from "../../system/text.ts";
import { isRunning, jobsIn, readMeta } from "../jobs/files.ts";
import { factoryBranch, hiddenFolder, jobBranch, runFolder, worktreesOf } from "../layout.ts";
import { mergesIn } from "./history.ts";

const listFile = (home: Repo, run: string) =>
  join(hiddenFolder(home.root, runFolder(run)), "deferred-cleanup.txt");

/** The jobs that this checkout knows to have run in a folder, the latest last. */
export const jobsAt = (home: Repo, worktree: string): string[] =>
  jobsIn(join(home.state, "jobs"))
    .flatMap((dir) => {
      const meta = readMeta(dir);
      return meta && `${meta.cwd}/`.startsWith(`${worktree}/`) ? [{ dir, meta }] : [];
    })
    .sort((a, b) => a.meta.started_at.localeCompare(b.meta.started_at)).map(({ dir }) => dir);

export interface Leftover {
  run: string;
  factoryBranch: string;
  jobBranch: string | undefined;
  worktree: string;
}

async function tryRemoving(home: Repo, leftover: Leftover): Promise<boolean> {
  try {
    if (jobsAt(home, leftover.worktree).some(isRunning)) return false;
    await removeWorktree(home, leftover.worktree);
  } catch {
    return false; // Something holds it. A later sweep tries again.
  }
  const { jobBranch: branch, factoryBranch: into } = leftover;
  if (branch) await deleteMergedBranch(home, branch, into);
  return true;
}

/** Removes a worktree that is done with, and its branch, or else lists it for a later sweep. */
export async function cleanUp(home: Repo, leftover: Leftover): Promise<boolean> {
  if (await tryRemoving(home, leftover)) return true;
  Deno.writeTextFileSync(listFile(home, leftover.run), `${leftover.worktree}\n`, { append: true });
  return false;
}

export type Swept = Record<"removed" | "locked" | "live" | "unmerged", string[]>;

/** Removes a run's merged and deferred worktrees. Live jobs and unmerged work are left alone. */
export async function sweep(home: Repo, run: string): Promise<Swept> {
  const list = join(home.root, runFolder(run), "deferred-cleanup.txt");
  const deferred = new Set(lines(readText(list) ?? "").filter(Boolean).map((p) => realPath(p)));
  const into = factoryBranch(run);
  const head = await branchHead(home, into);
  const merged = new Set(head ? (await mergesIn(home, head)).map(({ job }) => job) : []);
  const folder = worktreesOf(home, run);
  const branches = new Map((await listWorktrees(home)).map(({ path, branch }) => [path, branch]));
  const own = listDirectory(folder).filter((entry) => entry.isDirectory)
    .map(({ name }) => join(folder, name)).sort();
  // The list is only a text file, so a path elsewhere goes only if its merge is on record.
  const elsewhere = [...deferred].filter((path) => merged.has(branches.get(path) ?? ""));

  const swept: Swept = { removed: [], locked: [], live: [], unmerged: [] };
  for (const worktree of new Set([...own, ...elsewhere])) {
    const branch = branches.get(worktree) ?? jobBranch(run, worktree.slice(folder.length + 1));
    const scratch = exists(`${worktree}.lock`);
    if (jobsAt(home, worktree).some(isRunning) || (scratch && isLocked(`${worktree}.lock`))) {
      swept.live.push(worktree);
    } else if (scratch || merged.has(branch) || deferred.has(worktree)) {
      const leftover = { run, factoryBranch: into, jobBranch: branch, worktree };
      swept[await tryRemoving(home, leftover) ? "removed" : "locked"].push(worktree);
    } else swept.unmerged.push(worktree);
  }
  if (deferred.size > 0) {
    const left = [...swept.locked, ...swept.live.filter((path) => deferred.has(path))];
    writeAtomic(list, left.map((path) => `${path}\n`).join(""));
  }
  return swept;
}
