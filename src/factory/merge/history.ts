import { fields, userGit } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { oneLine } from "../../system/text.ts";

/** A merge is on record in its own commit, so a crash cannot part the two. */
export interface Merged {
  commit: string;
  /** The job's branch. */
  job: string;
  /** The tree that was graded. */
  tree: string;
  /** The frozen check that it passed, and that every later merge must keep green. */
  check: string | undefined;
}

export const trailer = (key: string, value: string | undefined): string[] =>
  value ? [`Dualring-${key}: ${oneLine(value, 1000)}`] : [];

/** The jobs that have been merged in a range of history, oldest first. */
export async function mergesIn(repo: Repo, range: string): Promise<Merged[]> {
  const log = await userGit(repo.root)([
    ...["log", "-z", "--merges", "--first-parent", "--reverse", "--no-show-signature"],
    ...["--format=%H%n%(trailers:only,unfold)", range, "--"],
  ]);
  return fields(log).flatMap((entry) => {
    const value = (key: string) => new RegExp(`^Dualring-${key}: (.*)$`, "m").exec(entry)?.[1];
    const [job, tree = "", check] = ["Job", "Tree", "Check"].map(value);
    return job ? [{ commit: entry.slice(0, entry.indexOf("\n")), job, tree, check }] : [];
  });
}
