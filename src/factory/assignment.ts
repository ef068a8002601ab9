import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { readDerived, writeDerived } from "../system/files.ts";

/** What a job's worktree was made for. It lets the commands that run there need no flags. */
export interface Assignment {
  /** The commit at which the worktree was made. */
  base: string;
  /** The commit that holds the frozen checks. */
  freeze?: string | undefined;
  mayTouch: readonly string[];
}

const FILE = "assignment.json";

export const assign = (worktree: Repo, assignment: Assignment): void =>
  writeDerived(statePath(worktree, FILE), { version: 1, ...assignment });

export const assignmentOf = (worktree: Repo): Assignment | undefined =>
  readDerived<Assignment>(join(worktree.state, FILE));
