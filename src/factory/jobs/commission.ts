import { join } from "pathe";
import type { Repo } from "../../git/repo.ts";
import { deleteMergedBranch, removeWorktree } from "../../git/worktrees.ts";
import { writeAtomic } from "../../system/files.ts";
import { waitFor } from "../../system/pause.ts";
import type { Route } from "../agents.ts";
import { assign } from "../assignment.ts";
import {
  checkPath,
  hiddenFolder,
  jobBranch,
  jobDirOf,
  reportPath,
  reportsFolder,
  runFolder,
  worktreeOf,
} from "../layout.ts";
import { preflight } from "../merge/preflight.ts";
import { startAgent, type Workshop } from "./agent.ts";
import { readExit, readMeta } from "./files.ts";

/** A builder's job, complete in itself, so that it can run here or on another machine. */
export interface Commission {
  run: string;
  job: string;
  issue: number;
  slug: string;
  base: string;
  freeze?: string | undefined;
  route: Route;
  mayTouch: string[];
  prompt: string;
  /** For the builder to read, by root-relative path. git does not see them. */
  files: Record<string, string>;
}

/** A worktree for one job, in place of any that an interrupted start left. */
export async function freshWorktree(
  { home, config }: Workshop,
  { run, job, base }: Pick<Commission, "run" | "job" | "base">,
  files: readonly string[] = [],
): Promise<Repo> {
  const [path, branch] = [worktreeOf(home, run, job), jobBranch(run, job)];
  // One that is only half made cannot be read, and holds nothing to keep.
  await removeWorktree(home, path).catch(() => removeWorktree(home, path, { scratch: true }));
  await deleteMergedBranch(home, branch, base);
  const worktree = await preflight(home, { path, branch, commit: base, files }, config);
  for (const folder of [reportsFolder(run), runFolder(run)]) hiddenFolder(worktree.root, folder);
  return worktree;
}

/** Whether a job got as far as running. If it did not, its worktree holds nobody's work. */
export async function hasStarted(jobDir: string): Promise<boolean> {
  const started = () => !!(readMeta(jobDir)?.child_pid ?? readExit(jobDir));
  // A wrapper whose starter was killed may still be on its way up.
  return !!readMeta(jobDir) && await waitFor(started, 5000);
}

/** Keeps a prompt beside its job's other files, and gives its path. */
export function promptFile(jobDir: string, prompt: string): string {
  writeAtomic(join(jobDir, "block.md"), `${prompt}\n`);
  return join(jobDir, "block.md");
}

/** Makes a builder's worktree, and starts the builder in it. */
export async function startBuilder(shop: Workshop, commission: Commission): Promise<Repo> {
  const { run, job, slug, base, freeze, mayTouch, route } = commission;
  const worktree = await freshWorktree(shop, commission, freeze ? [checkPath(run, slug)] : []);
  assign(worktree, { base, freeze, mayTouch });
  for (const [path, text] of Object.entries(commission.files)) {
    writeAtomic(join(worktree.root, path), text);
  }
  const jobDir = jobDirOf(shop.home, run, job);
  await startAgent(shop, {
    route,
    jobDir,
    hooks: true,
    workdir: worktree.root,
    stdinFile: promptFile(jobDir, commission.prompt),
    reportPath: join(worktree.root, reportPath(run, job)),

    env: { DUALRING_ROLE: "builder", DUALRING_RUN: run, DUALRING_JOB_NAME: job },
  });
  return worktree;
}
