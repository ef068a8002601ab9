import type { FactoryConfig } from "../../config/sections/factory.ts";
import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { userGit } from "../../git/git.ts";
import { mergeCommits } from "../../git/merge-trees.ts";
import { isAncestor } from "../../git/moves.ts";
import { readFromTree } from "../../git/objects.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { shareTree } from "../../git/worktrees.ts";
import type { Excuses } from "../../loop/excuses.ts";
import { couldNotRun } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { makeCommit, moveBranch, push, requireBranch, withBranch } from "../branch.ts";
import { frozenCheck, frozenTests, testsOfRun } from "../checks/frozen.ts";
import { gradeAll } from "../checks/grade-all.ts";
import { isRunning } from "../jobs/files.ts";
import { issuesFolder, worktreeOf } from "../layout.ts";
import { notGreen, strayPaths, type TouchRules, uncleanEnd } from "./audit.ts";
import { type Merged, mergesIn, trailer } from "./history.ts";
import { maskedBlockers } from "./masked.ts";
import { inScratch } from "./preflight.ts";
import { excusesIn, excuseTrailers, ringSince } from "./ring.ts";
import { cleanUp } from "./sweep.ts";

export interface MergeRequest extends Omit<TouchRules, "frozenTests" | "reserved"> {
  run: string;
  factoryBranch: string;
  jobBranch: string;
  worktree: string;
  jobDir: string | undefined;
  /** The job's own dispatch head, from which its work is audited. */
  base: string;
  freeze: string;
  /** Absent where the inner ring stands in for a frozen check. */
  check: string | undefined;
  message: string;
  /** The remote to push to, if any. */
  pushTo: string | undefined;
  /** Stands in for a clean wrapper exit: why the orchestrator finished the work. */
  ruling?: string | undefined;
  /** For a job that ran elsewhere: dualring's commit of its work there, and what it contested. */
  remote?: { work: string; excuses: Excuses } | undefined;
  /** Checks of earlier merges that a ruling has superseded. */
  retired?: readonly string[] | undefined;
}

export type Postflight =
  | { outcome: "violation"; violations: string[]; hint?: string }
  | { outcome: "conflict"; paths: string[] }
  | { outcome: "unchanged" }
  | { outcome: "ok"; merge: string; changed: number; deferred?: string };

const violation = (...violations: string[]): Postflight => ({ outcome: "violation", violations });

/** What shows that the work may merge, with whatever stood in for the usual evidence. */
const evidenceOf = ({ ruling, remote, check }: MergeRequest, doubts: string[]): string[] => [
  ruling
    ? `ruling in place of the wrapper's exit: ${ruling}`
    : remote
    ? `runner's exit file and commit ${remote.work}`
    : "wrapper exit 0",
  check ? "frozen check green" : "inner ring in place of a frozen check",
  doubts.length > 0
    ? `inner ring has no blocker, but open questions: ${someOf(doubts)}`
    : "inner ring green",
];

/** Judges the job in its own worktree. Gives its work as a commit that no branch holds yet. */
async function audit(
  home: Repo,
  request: MergeRequest,
  config: FactoryConfig,
): Promise<Postflight | { tree: string; lane: string; doubts: string[] }> {
  const { base, freeze, check, jobDir } = request;
  if (!exists(`${request.worktree}/.git`)) throw couldNotRun(`${request.worktree} is no worktree`);
  const worktree = findRepo(request.worktree);
  const excused = request.ruling && !(jobDir && isRunning(jobDir));
  const unclean = excused ? undefined : uncleanEnd(jobDir, worktree);
  if (unclean) return violation(unclean);
  const { tree, head, branch, oversized } = await workingTree(worktree);
  if (head !== base) return violation(`the builder committed: HEAD is ${head}, not ${base}`);
  if (branch !== request.jobBranch) return violation(`the worktree left ${request.jobBranch}`);
  if (oversized.length > 0) return violation(...oversized.map((path) => `${path} is too large`));

  const changes = await changesBetween(worktree, base, tree);
  const tests = [
    ...check ? await frozenTests(home, await frozenCheck(home, freeze, check), base) : [],
    ...await testsOfRun(home, request.run, freeze, request.retired),
  ];
  const stray = strayPaths(changes, {
    ...request,
    reserved: [issuesFolder(request.run)],
    frozenTests: tests,
  });
  if (stray.length > 0) {
    const frozen = stray.filter((path) => tests.includes(path));
    const hint = frozen.length > 0
      ? `frozen tests change only if MAY TOUCH has their exact name: ${someOf(frozen)}`
      : "these paths are outside the job's bounds";
    return {
      outcome: "violation",
      violations: stray.map((path) => oneLine(path)),
      hint,
    } satisfies Postflight;
  }
  if (changes.length === 0) return { outcome: "unchanged" } satisfies Postflight;
  const ungraded = check && notGreen(worktree, check, freeze, tree);
  if (ungraded) return violation(ungraded);
  const excuses = request.remote?.excuses ?? excusesIn(worktree);
  const ring = await ringSince(worktree, base, excuses);
  if (ring.blockers.length > 0) return violation(...ring.blockers.map((b) => `inner ring: ${b}`));
  if (ring.tree !== tree) return violation("the tree changed while the inner ring ran");

  await shareTree(worktree, tree);
  const message = [`${oneLine(request.message)} (lane)`, "", ...excuseTrailers(ring)].join("\n");
  const doubts = ring.findings.filter(({ question }) => question).map(({ rule }) => rule);
  const masked = check && doubts.length > 0
    ? await maskedBlockers(home, { ...request, check, tree, excuses }, config)
    : [];
  if (masked.length > 0) {
    return violation(...masked.map((b) => `inner ring, without unbuilt issues' tests: ${b}`));
  }
  return { tree, doubts, lane: await makeCommit(home, tree, [base], message) };
}

/** What is red on a merge that no branch has yet: any merged job's check, or the inner ring. */
async function faultsOfMerge(
  home: Repo,
  request: MergeRequest,
  config: FactoryConfig,
  { head, merge }: { head: string; merge: string },
): Promise<string[]> {
  const { run, base, freeze, check, retired = [] } = request;
  const earlier: string[] = [];
  for (const path of new Set((await mergesIn(home, head)).map((merged) => merged.check))) {
    const sibling = path?.startsWith(`docs/checks/${run}/`) && !retired.includes(path);
    if (path && sibling && await readFromTree(home, head, path) !== undefined) earlier.push(path);
  }
  const others = touchedPaths(await changesBetween(home, base, head))
    .some((path) => !path.startsWith(`${issuesFolder(run)}/`));
  // With nothing merged since the dispatch, the ring has judged this tree. The check runs again
  // even so, because it may have passed on ignored files that only the job's worktree has.
  if (!others && !check && earlier.length === 0) return [];
  const scratch = { path: worktreeOf(home, run, "_merge"), commit: merge };
  return await inScratch(home, scratch, config, async (merged) => {
    const checks = [
      ...check ? [{ path: check, freeze }] : [],
      ...earlier.map((path) => ({ path, freeze: head })),
    ];
    const { faults } = await gradeAll(merged, checks, config);
    return faults.length > 0 || !others ? faults : (await ringSince(merged, head)).blockers;
  });
}

async function mergeJob(
  home: Repo,
  request: MergeRequest,
  config: FactoryConfig,
): Promise<Postflight | { merge: string }> {
  const work = await audit(home, request, config);
  if ("outcome" in work) return work;
  return await withBranch(home, request.factoryBranch, async () => {
    const head = await requireBranch(home, request.factoryBranch);
    const raced = await mergeOf(home, request);
    if (raced) return { merge: raced.commit };
    const { tree, conflicts: paths } = await mergeCommits(userGit(home.root), [head, work.lane]);
    if (paths.length > 0) return { outcome: "conflict", paths } satisfies Postflight;
    const message = [
      `${request.message.trim()}\n`,
      ...trailer("Job", request.jobBranch),
      ...trailer("Tree", work.tree),
      ...trailer("Check", request.check),
      ...evidenceOf(request, work.doubts).flatMap((evidence) => trailer("Evidence", evidence)),
    ].join("\n");
    const merge = await makeCommit(home, tree, [head, work.lane], message);
    const faults = await faultsOfMerge(home, request, config, { head, merge });
    if (faults.length > 0) {
      const violations = faults.map((fault) => `red once merged: ${fault}`);
      const hint =
        "this ran in a clean checkout, without ignored files; a merged issue's check that is rightly superseded can be retired with `factory rule`";
      return { outcome: "violation", violations, hint } satisfies Postflight;
    }
    await moveBranch(home, request.factoryBranch, head, merge);
    return { merge };
  });
}

/** The job's merge, if the factory branch has it already. */
export const mergeOf = async (home: Repo, request: MergeRequest): Promise<Merged | undefined> =>
  (await mergesIn(home, `${request.base}..refs/heads/${request.factoryBranch}`))
    .findLast(({ job }) => job === request.jobBranch);

/**
 * Audits a job and merges it. The factory branch moves in one step, after the merged result has
 * passed, and nothing is deleted before that. So it can be killed and run again at any point.
 */
export async function postflight(
  home: Repo,
  request: MergeRequest,
  config: FactoryConfig,
): Promise<Postflight> {
  const { factoryBranch, base, pushTo } = request;
  if (!await isAncestor(home, base, await requireBranch(home, factoryBranch))) {
    throw couldNotRun(`${factoryBranch} does not contain the job's dispatch head ${base}`);
  }
  const earlier = await mergeOf(home, request);
  const merged = earlier ? { merge: earlier.commit } : await mergeJob(home, request, config);
  if ("outcome" in merged) return merged;
  if (pushTo) await push(home, pushTo, `refs/heads/${factoryBranch}`);
  const changed = touchedPaths(await changesBetween(home, base, `${merged.merge}^2`)).length;
  const cleaned = await cleanUp(home, request);
  return { outcome: "ok", ...merged, changed, ...!cleaned && { deferred: request.worktree } };
}

const MOST_LINES = 30;

export function describePostflight(result: Postflight): string[] {
  const some = (rows: string[]) =>
    rows.length > MOST_LINES
      ? [...rows.slice(0, MOST_LINES), `and ${rows.length - MOST_LINES} more`]
      : rows;
  switch (result.outcome) {
    case "violation":
      return [
        ...some(result.violations.map((what) => `POSTFLIGHT: VIOLATION ${what}`)),
        ...result.hint ? [result.hint] : [],
      ];
    case "conflict":
      return ["POSTFLIGHT: CONFLICT", ...some(result.paths.map((path) => oneLine(path)))];
    case "unchanged":
      return ["POSTFLIGHT: ERROR job branch has no commits beyond freeze: the job changed nothing"];
    case "ok": {
      const deferred = result.deferred ? ` cleanup=deferred ${result.deferred}` : "";
      return [`POSTFLIGHT: OK merge=${result.merge} changed=${result.changed}${deferred}`];
    }
  }
}
