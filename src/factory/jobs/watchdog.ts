import { join } from "pathe";
import { fields, userGit } from "../../git/git.ts";
import { exists, lstat, stat } from "../../system/files.ts";
import { pause } from "../../system/pause.ts";
import type { ToolReader } from "../agents.ts";
import { type Activity, activityOf } from "./activity.ts";
import { diagnose, EVIDENCE, type Evidence, type Facts } from "./diagnose.ts";
import { jobFiles, readExit, readMeta, wrapperLives } from "./files.ts";
import { processesOf } from "./kill.ts";
import { readReport } from "./report.ts";

/** A job to watch. Whatever is left out comes from its meta file. */
export interface Watched {
  id: string;
  job_dir: string;
  events_file?: string | undefined;
  report_path?: string | undefined;
  worktree?: string | undefined;
  exit_file?: string | undefined;
  heartbeat_file?: string | undefined;
  stderr_file?: string | undefined;
  duration_hint_min?: number | undefined;
  /** When someone last ruled that the job may go on. Its quiet time counts from then. */
  excusedAt?: number | undefined;
}

export interface WatchLimits {
  stallSeconds: number;
  heartbeatStaleSeconds: number;
  reportGraceSeconds: number;
}

export const SWEEP_MS = 100;
/** A wrapper must be down this long: it may be starting, or the machine just waking. */
const DOWN_MS = 500;
const IDLE: Activity = { commands: [], pending: undefined };

const modified = (path: string | undefined) => path ? lstat(path)?.mtime?.getTime() ?? 0 : 0;

async function newestEdit(worktree: string): Promise<number> {
  const edited = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
  const listing = exists(join(worktree, ".git")) && await userGit(worktree).maybe(edited);
  return fields(listing || "").reduce(
    (at, path) => Math.max(at, modified(join(worktree, path))),
    0,
  );
}

/** Looks at jobs and says what it sees. It changes no file and signals no process. */
export class Watchdog {
  readonly #seen = new Map<
    string,
    { edited: number; downSince: number; size: number } & Activity
  >();

  constructor(private readonly limits: WatchLimits, private readonly read: ToolReader) {}

  async #observe(job: Watched, stallSeconds: number): Promise<Facts> {
    const files = jobFiles(job.job_dir);
    const meta = readMeta(job.job_dir);
    const events = job.events_file ?? meta?.events_file ?? files.events;
    const reportPath = job.report_path ?? meta?.report_path ?? undefined;
    const worktree = job.worktree ?? meta?.cwd;
    const seen = this.#seen.get(job.job_dir) ?? { edited: 0, downSince: 0, size: 0, ...IDLE };
    this.#seen.set(job.job_dir, seen);
    const now = Date.now();

    // Before the exit file, so that a job which ends between the two is not taken for dead.
    const died = exists(files.lock) && !wrapperLives(job.job_dir);
    const exit = readExit(job.job_dir, job.exit_file);
    const beat = modified(job.heartbeat_file ?? files.heartbeat) || modified(files.meta);
    const stale = Math.max(this.limits.heartbeatStaleSeconds, 2 * (meta?.heartbeat_sec ?? 0));
    const failing = !exit && (died || now - beat > stale * 1000);
    seen.downSince = failing ? seen.downSince || now : 0;
    const down = failing && now - seen.downSince >= DOWN_MS;

    const logs = [events, job.stderr_file ?? files.stderr, reportPath].map(modified);
    const growth = () => Math.max(...logs, seen.edited, job.excusedAt ?? 0) || beat;
    if (!exit && worktree && (down || now - growth() > stallSeconds * 1000)) {
      seen.edited = await newestEdit(worktree);
    }
    const size = stat(events)?.size ?? 0;
    if (!exit && size !== seen.size) Object.assign(seen, { size }, activityOf(events, this.read));
    const excused = now - (job.excusedAt ?? 0) < stallSeconds * 1000;
    return {
      wrapped: !!meta,
      exit,
      gone: !exists(events) || (!!worktree && !exists(worktree)),
      report: reportPath === undefined ? undefined : {
        path: reportPath,
        status: exit || down ? readReport(reportPath).status : undefined,
        bytes: stat(reportPath)?.size ?? 0,
        earlyBy: (Date.parse(exit?.ended_at ?? "") - modified(reportPath)) / 1000,
      },
      down,
      stirring: down && !!meta &&
        (growth() > Math.min(seen.downSince, beat + stale * 1000) ||
          (await processesOf(meta)).length > 0),
      heartbeatAge: (now - beat) / 1000,
      quietFor: failing && !down ? 0 : (now - growth()) / 1000,
      activity: excused || failing ? { ...IDLE, pending: seen.pending } : seen,
    };
  }

  /** The evidence that the jobs give now, the most pressing first. */
  async sweep(jobs: readonly Watched[]): Promise<Evidence[]> {
    const found: Evidence[] = [];
    for (const job of jobs) {
      const stallSeconds = this.limits.stallSeconds + 60 * (job.duration_hint_min ?? 0);
      const facts = await this.#observe(job, stallSeconds);
      const [kind, detail = ""] = diagnose(facts, { ...this.limits, stallSeconds }) ?? [];
      if (kind) found.push({ kind, id: job.id, detail });
    }
    const order = Object.keys(EVIDENCE);
    return found.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  }

  /** Sleeps until any job gives evidence. */
  async watch(jobs: readonly Watched[]): Promise<Evidence[]> {
    for (;; await pause(SWEEP_MS)) {
      const found = await this.sweep(jobs);
      if (found.length > 0 || jobs.length === 0) return found;
    }
  }
}
