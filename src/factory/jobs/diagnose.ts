import { oneLine } from "../../system/text.ts";
import type { JobExit } from "../schema.ts";
import type { Activity } from "./activity.ts";

/** The watchdog's exit status for each kind of evidence, in the order in which it reports them. */
export const EVIDENCE = {
  LEGACY_UNWRAPPED: 10,
  INTEGRATED: 2,
  DONE_FAILED: 9,
  REPORT_READY: 6,
  REPEAT: 4,
  ORPHANED: 7,
  DEAD: 8,
  BLOCKED_ON_TOOL: 11,
  STALL: 3,
  DONE_OK: 0,
} as const;

export type Kind = keyof typeof EVIDENCE;

export interface Evidence {
  kind: Kind;
  id: string;
  detail: string;
}

/** What can be seen of a job at one moment. Ages are in seconds. */
export interface Facts {
  wrapped: boolean;
  exit: JobExit | undefined;
  /** Its worktree or its event stream is no longer there. */
  gone: boolean;
  /** Absent if the job owes no report. */
  report: { path: string; status: string | undefined; bytes: number; earlyBy: number } | undefined;
  /** The wrapper has died, or its heartbeat is stale. */
  down: boolean;
  /** With the wrapper down, something of the job still runs or writes. */
  stirring: boolean;
  heartbeatAge: number;
  quietFor: number;
  activity: Activity;
}

export interface Patience {
  stallSeconds: number;
  reportGraceSeconds: number;
}

const REPEATS = 4;

function ended({ report }: Facts, exit: JobExit, patience: Patience): [Kind, string] {
  const terminal = report?.status !== undefined;
  const early = terminal && report.earlyBy > patience.reportGraceSeconds
    ? ` early_status_sec=${Math.round(report.earlyBy)}`
    : "";
  if (exit.exit_code === 0 && (terminal || !report)) {
    return ["DONE_OK", `${report?.path ?? "none"} ${report?.bytes ?? 0} bytes exit_code=0${early}`];
  }
  const status = `terminal_status=${terminal} report=${report?.path ?? "none"}`;
  return ["DONE_FAILED", `exit_code=${exit.exit_code} ${status}${early}`];
}

/** The evidence that a job gives, or nothing while it is simply at work. */
export function diagnose(facts: Facts, patience: Patience): [Kind, string] | undefined {
  const { exit, report, down, activity: { commands, pending } } = facts;
  if (!facts.wrapped) return ["LEGACY_UNWRAPPED", ""];
  if (exit) return ended(facts, exit, patience);
  if (facts.gone) return ["INTEGRATED", ""];
  const ages = `seconds_since_growth=${Math.round(facts.quietFor)} ` +
    `heartbeat_age_sec=${Math.round(facts.heartbeatAge)}`;
  if (down && report?.status !== undefined) return ["REPORT_READY", `${report.path} ${ages}`];
  if (down) return [facts.stirring ? "ORPHANED" : "DEAD", ages];
  const last = commands.slice(-REPEATS);
  if (last.length === REPEATS && new Set(last).size === 1) {
    return ["REPEAT", `command=${oneLine(last[0] ?? "")} count=${REPEATS}`];
  }
  if (facts.quietFor <= patience.stallSeconds) return undefined;
  return pending ? ["BLOCKED_ON_TOOL", `${ages} command=${oneLine(pending)}`] : ["STALL", ages];
}

export const describeEvidence = ({ kind, id, detail }: Evidence): string =>
  `${kind} ${id} ${detail}`.trim();

/** The job may still be at work, and only judgement can tell. */
export const isStuck = ({ kind }: Evidence): boolean =>
  ["STALL", "REPEAT", "BLOCKED_ON_TOOL", "ORPHANED"].includes(kind);
