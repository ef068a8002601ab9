import { type Repo, statePath } from "../git/repo.ts";
import { isLocked, withLock } from "../system/lock.ts";

const lockOf = (repo: Repo) => statePath(repo, "review.lock");

/** Runs a review after any other of this worktree has ended. */
export const withReviewLock = <T>(repo: Repo, review: () => Promise<T>, onWait?: () => void) =>
  withLock(lockOf(repo), review, { onWait });

export const isReviewing = (repo: Repo): boolean => isLocked(lockOf(repo));
