import { dirname, join, resolve } from "pathe";
import { findRepo, type Repo, STATE_FOLDER } from "../git/repo.ts";
import { liveTurns } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { exists, listDirectory, readText } from "../system/files.ts";

/** A job's worktree is judged when it is merged, whoever finished the work. */
const isJobs = (root: string) =>
  root.includes(`/${STATE_FOLDER}/`) && !root.includes(`/${STATE_FOLDER}/items/`);

/** The repository's other worktrees in which a session has changed files since it last stopped. */
export function otherWorkplaces({ root, git }: Repo, session: string): Repo[] {
  if (!git) return [];
  const linked = listDirectory(join(git.common, "worktrees")).flatMap(({ name }) => {
    const folder = join(git.common, "worktrees", name);
    const entry = readText(join(folder, "gitdir"))?.trim();
    return entry ? [resolve(folder, entry)] : [];
  });
  return [git.common, ...linked].map((entry) => dirname(entry))
    .filter((other) => !isJobs(other) && exists(join(other, STATE_FOLDER, "journal.jsonl")))
    .map((other) => findRepo(other))
    .filter((other) => other.root !== root && wroteIn(other, session));
}

function wroteIn(repo: Repo, session: string): boolean {
  try {
    return liveTurns(readState(repo)).some((turn) =>
      turn.session === session && turn.writers.includes("")
    );
  } catch {
    return false; // A damaged journal there must not keep the work here from being checked.
  }
}
