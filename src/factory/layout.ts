import { join } from "pathe";
import { findRepo, type Repo, STATE_FOLDER, statePath } from "../git/repo.ts";
import { badInput } from "../system/errors.ts";
import { exists, writeAtomic } from "../system/files.ts";

export const CHECKS = "docs/checks";

/** The name of a run or of an issue, which becomes part of paths and branch names. */
export function checkedSlug(text: string, what: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,79}$/.test(text) && !/\.\.|\.(lock)?$/.test(text)) return text;
  throw badInput(
    `${JSON.stringify(text)} cannot name ${what}`,
    "use up to 80 letters, digits, dots, dashes and underscores, beginning with a letter or digit",
  );
}

export const factoryBranch = (run: string): string => `factory/${run}`;
export const jobBranch = (run: string, job: string): string => `job/${run}/${job}`;

export const jobName = (slug: string, attempt: number): string =>
  `${slug}-${`${attempt}`.padStart(2, "0")}`;

// Root-relative, on the factory branch.
export const specPath = (run: string): string => `docs/spec/${run}.md`;
export const checksFolder = (run: string): string => `${CHECKS}/${run}`;
export const checkPath = (run: string, slug: string): string => `${checksFolder(run)}/${slug}.md`;
export const issuesFolder = (run: string): string => `docs/issues/${run}`;

// Root-relative, hidden from git.
export const runFolder = (run: string): string => `docs/runs/${run}`;
export const reportsFolder = (run: string): string => `docs/jobs/${run}`;
export const reportPath = (run: string, job: string): string => `${reportsFolder(run)}/${job}.md`;

export const worktreesOf = (home: Repo, run: string): string => statePath(home, "wt", run);
export const worktreeOf = (home: Repo, run: string, job: string): string =>
  statePath(home, "wt", run, job);
export const jobDirOf = (home: Repo, run: string, job: string): string =>
  statePath(home, "jobs", run, job);

/** The checkout that a run belongs to, also when asked from inside one of its worktrees. */
export function homeOf(repo: Repo = findRepo()): Repo {
  const inside = repo.root.lastIndexOf(`/${STATE_FOLDER}/wt/`);
  return inside < 0 ? repo : findRepo(repo.root.slice(0, inside));
}

/** The absolute path of a folder that this creates, and that ignores itself in git. */
export function hiddenFolder(root: string, folder: string): string {
  const ignore = join(root, folder, ".gitignore");
  if (!exists(ignore)) writeAtomic(ignore, "*\n");
  return join(root, folder);
}
