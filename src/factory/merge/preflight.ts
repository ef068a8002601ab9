import { join } from "pathe";
import type { FactoryConfig } from "../../config/sections/factory.ts";
import { missingDependencies } from "../../git/installers.ts";
import type { Repo } from "../../git/repo.ts";
import { settleTree } from "../../git/settle.ts";
import { workingTree } from "../../git/tree.ts";
import {
  createWorktree,
  deleteMergedBranch,
  removeWorktree,
  type WorktreeRequest,
} from "../../git/worktrees.ts";
import { couldNotRun } from "../../system/errors.ts";

import { withLock } from "../../system/lock.ts";
import { describeEnding, run } from "../../system/process.ts";
import { NESTED } from "../../system/self.ts";
import { someOf } from "../../system/text.ts";
import { shellFor } from "../checks/execute.ts";

type Setup = Pick<FactoryConfig, "setup" | "executor">;

/**
 * Gives a worktree its own dependencies. The user's are not borrowed: a builder would change them,
 * and an editable install would have the checks run the user's code in place of the job's.
 */
export async function setUpWorktree(home: Repo, worktree: Repo, config: Setup): Promise<void> {
  const command = config.setup ??
    missingDependencies(home.root, worktree.root).flatMap(({ install }) => install ?? []).join(
      " && ",
    );
  if (!command) return;
  const fix = "correct `factory.setup` in dualring.jsonc; an empty string switches it off";
  const before = await workingTree(worktree);
  const options = { cwd: worktree.root, env: { [NESTED]: "1" } };
  const result = await run([...shellFor(config.executor), command], options);
  if (result.code !== 0) throw couldNotRun(`\`${command}\` ${describeEnding(result)}`, fix);
  const { changed } = await settleTree(worktree, before.tree);
  if (changed.length > 0) throw couldNotRun(`\`${command}\` changed ${someOf(changed)}`, fix);
}

/** A verified worktree that is ready to work in. A failure leaves nothing behind. */
export async function preflight(home: Repo, request: WorktreeRequest, config: Setup) {
  const worktree = await createWorktree(home, request);
  try {
    await setUpWorktree(home, worktree, config);
    return worktree;
  } catch (error) {
    await removeWorktree(home, request.path);
    if (request.branch) await deleteMergedBranch(home, request.branch, request.commit);
    throw error;
  }
}

/** Runs a step in a worktree of its own at a commit, which is gone afterwards. */
export function inScratch<T>(
  home: Repo,
  { path, commit }: WorktreeRequest,
  config: Setup,
  step: (scratch: Repo) => Promise<T>,
): Promise<T> {
  Deno.mkdirSync(join(path, ".."), { recursive: true });
  return withLock(`${path}.lock`, async () => {
    await removeWorktree(home, path, { scratch: true });
    try {
      return await step(await preflight(home, { path, commit }, config));
    } finally {
      await removeWorktree(home, path, { scratch: true });
    }
  });
}
