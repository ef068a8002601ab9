import { dirname, join } from "pathe";
import { CONFIG_FILE, findRepo, type Repo } from "../git/repo.ts";
import { exists } from "../system/files.ts";

/** Present from a turn's start, so that deleting the config in mid-turn switches nothing off. */
export const armedMark = (repo: Repo): string => join(repo.state, "armed");

/** A linked worktree is armed with its main checkout, even if the config is not committed. */
export function hasConfig({ root, git }: Repo): boolean {
  const roots = git && git.dir !== git.common ? [root, dirname(git.common)] : [root];
  return roots.some((folder) => exists(join(folder, CONFIG_FILE)));
}

export const isArmed = (repo: Repo): boolean => hasConfig(repo) || exists(armedMark(repo));

/** The nearest armed worktree around a folder, which may lie in a nested repository. */
export function armedAround(folder: string): Repo | undefined {
  const repo = findRepo(folder);
  if (isArmed(repo)) return repo;
  return repo.git && dirname(repo.root) !== repo.root ? armedAround(dirname(repo.root)) : undefined;
}
