import { join } from "pathe";
import { treeGit } from "../../git/git.ts";
import { findRepo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { couldNotRun } from "../../system/errors.ts";
import { exists, readText, writeAtomic } from "../../system/files.ts";
import { oneLine } from "../../system/text.ts";
import { frozenCheck } from "../checks/frozen.ts";
import { faultsOf, grade, summaryOf } from "../checks/grade.ts";
import { lastWords } from "../jobs/agent.ts";
import { readExit, readMeta } from "../jobs/files.ts";
import { isComplete, readReport, type Report } from "../jobs/report.ts";
import { checkPath, jobBranch, jobDirOf, reportPath, worktreeOf } from "../layout.ts";
import { describePostflight, mergeOf, type MergeRequest, postflight } from "../merge/postflight.ts";
import { cleanUp } from "../merge/sweep.ts";
import { remoteResult } from "../remote/collect.ts";
import { mayTouchOf } from "./contract.ts";
import { post } from "./mirror.ts";
import { FAST_LANE, overCeiling } from "./publish.ts";
import type { Run } from "./run.ts";
import { type Attempt, type Hold, issueNamed, type IssueState, type RunEvent } from "./state.ts";
import { THIRD_STRIKE } from "./stops.ts";

const MOST_FAULTS = 10;
/** What "about" allows over the fast lane's ceiling. */
const LEEWAY = 1.1;
const HARD_STOPS = {
  assumption: "a blocker collides with a recorded assumption",
  scope: "the work has grown past the spec",
  irreversible: "the work needs an irreversible action",
};

/** Records events unless a ruling has moved the issue on while we looked at it. */
export function recordFor(run: Run, issue: IssueState, ...events: RunEvent[]): void {
  run.journal.update((state, add) => {
    const now = issueNamed(state, issue.slug);
    const same = now?.phase === issue.phase && now.attempts.length === issue.attempts.length;
    if (same) events.forEach((event) => add(event));
  });
}

/** Ends an attempt without a merge, and counts it on the ladder if it failed. */
export function holdIssue(run: Run, issue: IssueState, { reason, evidence }: Hold): void {
  const { slug, number, fix } = issue;
  const failed = reason === "FAILED" || reason === "CONFLICT";
  const failures = issue.failures + (failed ? 1 : 0);
  const job = issue.attempts.at(-1)?.job ?? "";
  const where = [
    ...failed ? [`failure ${Math.min(failures, THIRD_STRIKE)} of ${THIRD_STRIKE}`] : [],
    exists(run.jobFile(`${job}.md`))
      ? `report: ${run.jobFile(`${job}.md`)}`
      : `no report; its output is in ${jobDirOf(run.home, run.name, job)}`,
    `worktree: ${worktreeOf(run.home, run.name, job)}`,
  ];
  const hold = { reason, evidence: [...evidence, ...where] };
  // The tracker may be public, and these paths are this machine's.
  const shared = evidence.filter((line) => !line.startsWith("evidence: "))
    .join("\n").replaceAll(`${run.home.root}/`, "");
  const hardStop = `the fix ${slug} has failed ${THIRD_STRIKE} times`;
  run.say(`${job}: ${reason}`);
  recordFor(
    run,
    issue,
    { type: "issue", slug, set: { phase: "held", hold, failures }, attempt: { evidence } },
    post(number, shared, { mirrored: !failed }),
    ...fix && failures >= THIRD_STRIKE ? [{ type: "run", set: { hardStop } } as const] : [],
  );
}

/** What a builder's own ending shows, if that is not finished work. */
function endingOf(run: Run, issue: IssueState, jobDir: string, report: Report): Hold | undefined {
  const code = readExit(jobDir)?.exit_code;
  const { cause, outage } = remoteResult(jobDir) ?? lastWords(run.hosts, jobDir);
  const unstarted = code === 127 && readMeta(jobDir)?.child_pid === null &&
    run.intake.runner === "local";
  if (code !== 0 && (outage || unstarted)) {
    recordFor(run, issue, { type: "issue", slug: issue.slug, set: { phase: "pending" } });
    throw couldNotRun(
      `The builder of ${issue.slug} could not work: ${cause}`,
      "once its host works again, run this again; no failure is counted",
    );
  }
  if (code !== 0 || report.status === undefined) {
    const line = `DONE_FAILED exit_code=${code} terminal_status=${report.status !== undefined}`;
    return { reason: "FAILED", evidence: [line, ...cause ? [cause] : []] };
  }
  const conflicts = report.conflicts.map((what) => `PHASE 0: CONFLICT ${oneLine(what, 1000)}`);
  if (isComplete(report)) {
    return conflicts.length > 0 ? { reason: "PHASE0", evidence: conflicts } : undefined;
  }
  if (report.status !== "BLOCKED") {
    return { reason: "FAILED", evidence: [`STATUS: ${report.status} ${oneLine(report.reason)}`] };
  }
  const blocker = `BLOCKED: ${oneLine(report.reason, 2000)}`;
  const [, why] = Object.entries(HARD_STOPS)
    .find(([kind]) => report.reason.toLowerCase().startsWith(`${kind}:`)) ?? [];
  if (why) run.record({ type: "run", set: { hardStop: `${why}: ${issue.slug} ${blocker}` } });
  return { reason: conflicts.length > 0 ? "PHASE0" : "BLOCKED", evidence: [...conflicts, blocker] };
}

/** Lines added and removed between two trees or commits. */
async function linesBetween(folder: string, from: string, to: string): Promise<number> {
  const rows = await treeGit(findRepo(folder))(["diff-tree", "-r", "-M", "--numstat", from, to]);
  return Array.from(
    rows.matchAll(/^(\d+)\t(\d+)/gm),
    ([, added, removed]) => Number(added) + Number(removed),
  )
    .reduce((sum, count) => sum + count, 0);
}

/** Grades the job. Gives the summary of a green grade, or else the hold. */
async function gradeJob(
  run: Run,
  issue: IssueState,
  request: MergeRequest,
): Promise<string | Hold> {
  const { check: path, freeze, base, mayTouch: declared } = request;
  if (!path) return "CHECKRUN: none in the fast lane";
  const repo = findRepo(request.worktree);
  const result = await grade({
    ...run.config,
    file: path,
    check: await frozenCheck(run.home, freeze, path),
    workdir: repo.root,
    bound: { repo, frozen: { path, freeze, base, declared } },
    evidenceOut: run.jobFile(`${issue.slug}-checkrun.md`),
    progressOut: run.jobFile(`${issue.slug}-checkrun.progress`),
  });
  if (result.outcome === "pass") return `CHECKRUN: exit 0 ${summaryOf(result)}`;
  const evidence = [
    `CHECKRUN: exit 2 ${summaryOf(result)}`,
    ...faultsOf(result).slice(0, MOST_FAULTS),
  ];
  return { reason: "FAILED", evidence: [...evidence, `evidence: ${result.evidence}`] };
}

/** True if the job would take a fast run past its ceiling, which is then a hard stop. */
async function stopsAtCeiling(run: Run, { worktree, base }: MergeRequest): Promise<boolean> {
  const { issues, ceilingLifted } = run.state;
  if (!run.fast || ceilingLifted) return false;
  const own = await linesBetween(worktree, base, (await workingTree(findRepo(worktree))).tree);
  const total = issues.reduce((sum, { merge }) => sum + (merge?.lines ?? 0), own);
  if (total <= FAST_LANE.lines * LEEWAY) return false;
  run.record({ type: "run", set: { hardStop: overCeiling(`would change ${total} lines`) } });
  return true;
}

function mergeRequest(run: Run, issue: IssueState, attempt: Attempt): MergeRequest {
  const { job, base, freeze, finishedBy } = attempt;
  const jobDir = jobDirOf(run.home, run.name, job);
  return {
    run: run.name,
    factoryBranch: run.branch,
    jobBranch: jobBranch(run.name, job),
    worktree: worktreeOf(run.home, run.name, job),
    jobDir,
    base,
    freeze,
    mayTouch: mayTouchOf(issue),
    mustNotTouch: issue.mustNotTouch,
    exempt: [],
    check: run.fast ? undefined : checkPath(run.name, issue.slug),
    message: issue.title || issue.slug,
    pushTo: run.pushTo,
    ruling: finishedBy,
    remote: remoteResult(jobDir),
    retired: run.state.retired,
  };
}

/** Takes an ended job as far as it goes with no judgement: to its merge, or to a hold. */
export async function judge(run: Run, issue: IssueState, attempt: Attempt): Promise<void> {
  const { slug, number } = issue;
  const request = mergeRequest(run, issue, attempt);
  const written = readText(join(request.worktree, reportPath(run.name, attempt.job)));
  if (written !== undefined) writeAtomic(run.jobFile(`${attempt.job}.md`), written);
  const report = readReport(run.jobFile(`${attempt.job}.md`));

  let graded: string | Hold = "CHECKRUN: exit 0";
  if (!await mergeOf(run.home, request)) {
    const gone: Hold = { reason: "FAILED", evidence: ["its worktree is gone"] };
    const ending = attempt.finishedBy
      ? undefined
      : endingOf(run, issue, request.jobDir ?? "", report);
    run.say(`${attempt.job}: ended${ending ? "" : "; grading"}`);
    graded = ending ??
      (exists(`${request.worktree}/.git`) ? await gradeJob(run, issue, request) : gone);
    if (typeof graded !== "string") return holdIssue(run, issue, graded);
    if (await stopsAtCeiling(run, request)) return;
    if (issueNamed(run.state, slug)?.phase !== "ended") return;
  }
  const result = await postflight(run.home, request, run.config);
  const lines = describePostflight(result);
  // A fast run's review may find nothing to fix, and a check may have been met by another issue.
  const idle = result.outcome === "unchanged" && (issue.fix || !run.fast);
  if (result.outcome !== "ok" && !idle) {
    const reason = result.outcome === "conflict" ? "CONFLICT" : "FAILED";
    return holdIssue(run, issue, { reason, evidence: [...lines, graded] });
  }
  const commit = result.outcome === "ok" ? result.merge : undefined;
  const merge = {
    commit,
    lines: commit ? await linesBetween(run.home.root, attempt.base, `${commit}^2`) : 0,
  };
  const merged = commit ? lines[0]?.replace(/ cleanup=.*/, "") : "POSTFLIGHT: nothing to merge";
  const status = `STATUS: ${report.status ?? "none"} ${oneLine(report.reason, 2000)}`;
  for (const { job } of commit ? issue.attempts.slice(0, -1) : issue.attempts) {
    const [worktree, branch] = [worktreeOf(run.home, run.name, job), jobBranch(run.name, job)];
    await cleanUp(run.home, { ...request, worktree, jobBranch: branch });
  }
  run.record(
    { type: "issue", slug, set: { phase: "merged", hold: null, merge } },
    { type: "run", set: { killsInARow: 0 } },
    post(number, status, { mirrored: true }),
    post(number, `${graded} | ${merged} - CONTINUE`, { close: "completed" }),
  );
  run.say(`${attempt.job}: merged`);
}
