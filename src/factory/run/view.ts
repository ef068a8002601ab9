import { join } from "pathe";
import type { Repo } from "../../git/repo.ts";
import { exists, readText } from "../../system/files.ts";
import { isLocked } from "../../system/lock.ts";
import { oneLine } from "../../system/text.ts";
import type { ToolReader } from "../agents.ts";
import { activityOf } from "../jobs/activity.ts";
import { jobFiles, readExit, tailOf } from "../jobs/files.ts";
import {
  factoryBranch,
  homeOf,
  jobDirOf,
  reportsFolder,
  runFolder,
  specPath,
  worktreeOf,
} from "../layout.ts";
import { describeRoute } from "../routing.ts";
import { schedule } from "./schedule.ts";
import { isClosed, type IssueState, type RunState, type StageName, STAGES } from "./state.ts";
import { journalOf, runsIn } from "./store.ts";

export const GLYPHS = {
  MERGED: "✓",
  DROPPED: "✗",
  QUEUED: "⊘",
  READY: "○",
  BUILDING: "●",
  REPORTED: "▣",
  GRADING: "◐",
  PHASE0: "!",
  BLOCKED: "!",
  FAILED: "!",
  CONFLICT: "!",
  STALL: "!",
};

function issueView(home: Repo, run: string, issue: IssueState, ready: boolean, read: ToolReader) {
  const { number, slug, title, phase, hold, attempts, failures, fix, blockedBy, merge } = issue;
  const attempt = isClosed(issue) || phase === "pending" ? undefined : attempts.at(-1);
  const dir = attempt && jobDirOf(home, run, attempt.job);
  const progress = tailOf(join(home.root, reportsFolder(run), `${slug}-checkrun.progress`), 1000);
  const grading = phase === "ended"
    ? /RUN_START .*command="(.*)" at=\S+\n$/.exec(progress)?.[1]
    : undefined;
  const plain = {
    pending: ready ? "READY" : "QUEUED",
    running: dir && readExit(dir) ? "REPORTED" : "BUILDING",
    ended: grading ? "GRADING" : "REPORTED",
    held: "BLOCKED",
    merged: "MERGED",
    dropped: "DROPPED",
  } as const;
  const worktree = attempt && worktreeOf(home, run, attempt.job);
  const last = grading ?? (dir && activityOf(jobFiles(dir).events, read).commands.at(-1));
  return {
    number,
    slug,
    title,
    failures,
    fix,
    phase: (hold?.reason ?? plain[phase]) as keyof typeof GLYPHS,
    blocked_by: blockedBy,
    attempts: attempts.map(({ job, at, route }) => ({ job, at, route: describeRoute(route) })),
    job: attempt?.job ?? null,
    worktree: worktree && exists(worktree) ? worktree : null,
    last_command: last ? oneLine(last, 200) : null,
    evidence: hold?.evidence ?? [],
    merge: merge?.commit ?? null,
    changed_lines: merge?.lines ?? 0,
  };
}

/** The waves have no record of their own: their issues tell where they are. */
function stageView({ stages, issues }: RunState, name: StageName) {
  const { state, note, hold } = stages[name];
  const wave = issues.filter(({ fix }) => fix === (name === "fix-wave"));
  if (name === "freeze") return { name, state: issues.length > 0 ? "done" : "waiting", note };
  if (name !== "build" && name !== "fix-wave") {
    return { name, state: hold ? "held" : state, note: hold?.evidence[0] ?? note };
  }
  const needless = name === "fix-wave" && stages.integrate.state !== "waiting";
  if (wave.length === 0) return { name, state: needless ? "skipped" : "waiting", note };
  const closed = wave.filter(isClosed).length;
  return {
    name,
    state: closed === wave.length ? "done" : "running",
    note: `${closed}/${wave.length}`,
  };
}

/** A run as `factory status --json` prints it. It reads only local files, and no tracker. */
export function viewOf(home: Repo, run: string, read: ToolReader = () => []) {
  const state = journalOf(home, run).read();
  const { goal = "", lane, tracker, runner, tracking, created } = state.intake ?? {};
  const ready = new Set(schedule(state).ready);
  const lock = join(home.state, "factory", run, "advance.lock");
  const stopFile = ["docs/STOP", `${runFolder(run)}/STOP`].find((path) =>
    exists(join(home.root, path))
  );
  return {
    run,
    goal,
    lane,
    tracker,
    runner,
    created,
    updated: state.updated,
    state: state.stages.finish.state === "done" ? "FINISHED" : "ACTIVE",
    tracking_issue: tracking,
    branch: factoryBranch(run),
    spec: specPath(run),
    freeze: state.freeze ?? null,
    advancing: exists(lock) && isLocked(lock),
    stopped: state.hardStop ?? (stopFile ? `${stopFile} exists` : null),
    stages: STAGES.map((name) => stageView(state, name)),
    issues: state.issues.map((issue) => issueView(home, run, issue, ready.has(issue), read)),
    never_dispatched: state.foreign,
    questions: state.questions,
    rulings: state.rulings,
    spent: state.spent,
    pull_request: state.pullRequest ?? null,
    digest: readText(join(home.root, runFolder(run), "digest.md")) ?? null,
  };
}

export type RunView = ReturnType<typeof viewOf>;

/** Every run of a checkout. Its texts are others' words: escape them. */
export function runsForReport(repo: Repo, read?: ToolReader): RunView[] {
  const home = homeOf(repo);
  return runsIn(home).map((run) => viewOf(home, run, read));
}
