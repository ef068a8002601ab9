import { basename, dirname, join } from "pathe";
import { findRepo, inRepo, realPath, type Repo } from "../git/repo.ts";
import { isArmed } from "./armed.ts";

export interface Target {
  repo: Repo;
  /** Root-relative. */
  path: string;
}

/** The files in armed worktrees that a write to a path reaches: itself, and where its link leads. */
export function targetsOf(absolute: string): Target[] {
  const named = join(realPath(dirname(absolute)), basename(absolute));
  return [...new Set([named, realPath(named)])].flatMap((file) => {
    const repo = findRepo(dirname(file));
    const path = inRepo(repo, file);
    return path && isArmed(repo) ? [{ repo, path }] : [];
  });
}
