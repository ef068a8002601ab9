import { belonging } from "../../git/belonging.ts";
import { type Change, touchedPaths } from "../../git/diff.ts";
import { realPath, type Repo } from "../../git/repo.ts";
import { pathMatcher } from "../../system/globs.ts";
import { oneLine } from "../../system/text.ts";
import { recordedGrade } from "../checks/grade.ts";
import { isRunning, jobFiles, readExit, readMeta } from "../jobs/files.ts";
import { readReport } from "../jobs/report.ts";
import { CHECKS } from "../layout.ts";

export interface TouchRules {
  mayTouch: readonly string[];
  mustNotTouch: readonly string[];
  exempt: readonly string[];
  /** Refused whatever the other rules say. */
  reserved: readonly string[];
  /** The tests that the job's check runs. Only an exact name in `mayTouch` lifts one. */
  frozenTests: readonly string[];
}

/** The paths that a job should not have touched. A moved file counts under both its names. */
export function strayPaths(changes: readonly Change[], rules: TouchRules): string[] {
  const touched = touchedPaths(changes);
  const tests = new Set(rules.frozenTests);
  const sorted = belonging(changes, {
    declared: rules.mayTouch,
    allowed: rules.exempt,
    sacred: [...rules.mustNotTouch, ...touched.filter((path) => tests.has(path))],
  });
  const reserved = touched.filter(pathMatcher([CHECKS, ...rules.reserved]));
  return [...new Set([...reserved, ...sorted.sacred, ...sorted.violations])];
}

/** Why a job's own files do not show a clean end in that worktree, if they do not. */
export function uncleanEnd(jobDir: string | undefined, worktree: Repo): string | undefined {
  if (!jobDir) return "wrapper exit truth missing: no job ran in the worktree";
  const [meta, exit] = [readMeta(jobDir), readExit(jobDir)];
  if (isRunning(jobDir)) return "the job is still running";
  if (!meta || !exit) return `wrapper exit truth missing ${jobFiles(jobDir).exit}`;
  if (realPath(meta.cwd) !== worktree.root) return `the job ran elsewhere, in ${meta.cwd}`;
  if (exit.killed) return `the job was killed (exit_code=${exit.exit_code})`;
  if (exit.exit_code !== 0) return `the job ended with exit_code=${exit.exit_code}`;
  const report = meta.report_path ? readReport(meta.report_path) : undefined;
  return report?.status === "BLOCKED" ? `the job is blocked: ${oneLine(report.reason)}` : undefined;
}

/** Why there is no green grade of that check on that very tree, if there is none. */
export function notGreen(worktree: Repo, check: string, freeze: string, tree: string) {
  const grade = recordedGrade(worktree, check);
  const command = `run \`dualring factory grade ${check}\` in the worktree`;
  if (grade?.freeze_sha !== freeze) return `not graded against the freeze: ${command}`;
  if (grade.tree !== tree) return `the tree changed after grading: ${command}`;
  return grade.outcome === "pass" ? undefined : `graded red: ${grade.evidence ?? check}`;
}
