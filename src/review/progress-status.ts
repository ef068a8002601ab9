import { join } from "pathe";
import { badInput } from "../system/errors.ts";
import { exists, listDirectory, readText, stat } from "../system/files.ts";
import { isLocked } from "../system/lock.ts";
import { oneLine, plural } from "../system/text.ts";
import { type ProgressEvent, progressEventSchema, type RunOutcome } from "./progress-events.ts";
import { livenessLock, PROGRESS_FILE } from "./progress.ts";

export interface ProgressStatus {
  file: string;
  artifact: string;
  state: "running" | RunOutcome;
  round: number;
  cap: number;
  /** The type of the last event. */
  phase: string;
  age_s: number;
  legs: Record<string, { outcome: string; model?: string | undefined; elapsed_s?: number }>;
  totals: { findings: number; fixed: number; rejected: number; escalated: number };
  /** Lines that are torn, or of a kind that this version does not know. */
  unreadable: number;
}

const blank = (file: string): ProgressStatus => ({
  file,
  artifact: "",
  state: "running",
  round: 0,
  cap: 0,
  phase: "",
  age_s: 0,
  legs: {},
  totals: { findings: 0, fixed: 0, rejected: 0, escalated: 0 },
  unreadable: 0,
});

function readLine(line: string): { at: number; event: ProgressEvent } | undefined {
  try {
    const { ts, ...event } = JSON.parse(line);
    return { at: Date.parse(ts), event: progressEventSchema.parse(event) };
  } catch {
    return undefined;
  }
}

function apply(status: ProgressStatus, event: ProgressEvent): void {
  if (event.type === "run-start") {
    const { artifact, cap } = event;
    Object.assign(status, blank(status.file), { artifact, cap, unreadable: status.unreadable });
  }
  status.phase = event.type;
  status.state = event.type === "run-end" ? event.outcome : "running";
  if ("round" in event) status.round = event.round;
  if ("findings" in event) status.totals.findings += event.findings ?? 0;
  if (event.type === "reconcile") {
    for (const key of ["fixed", "rejected", "escalated"] as const) status.totals[key] += event[key];
  }
  if (event.type === "same-family-spawn") status.legs.primary = { outcome: "running" };
  if (event.type === "same-family-complete") {
    status.legs.primary = { ...status.legs.primary, outcome: "answered" };
  }
  if ("provider" in event) {
    const { model, elapsed_s = 0 } = event.type === "hetero-leg-start" ? {} : event;
    const outcome = "outcome" in event ? event.outcome : "running";
    status.legs = { ...status.legs, [event.provider]: { outcome, model, elapsed_s } };
  }
}

/** Where the last run in a journal stands. */
export function progressStatus(file: string, now: number = Date.now()): ProgressStatus {
  const abandoned = exists(livenessLock(file)) && !isLocked(livenessLock(file));
  const status = blank(file);
  for (const line of (readText(file) ?? "").split("\n").filter((line) => line.trim())) {
    const read = readLine(line);
    if (!read) status.unreadable++;
    else {
      apply(status, read.event);
      status.age_s = Math.max(0, Math.round((now - read.at) / 1000)) || 0;
    }
  }
  if (abandoned && status.state === "running") status.state = "aborted";
  for (const leg of Object.values(status.legs)) {
    if (status.state === "aborted" && leg.outcome === "running") leg.outcome = "stopped";
  }
  return status;
}

/** The journal at a path: the file itself, the one in a run's folder, or the newest run's. */
export function findJournal(path: string): string {
  const inside = listDirectory(path).map(({ name }) => name);
  const [newest] = [path, ...[".", ...inside].map((name) => join(path, name, PROGRESS_FILE))]
    .map((file) => ({ file, info: stat(file) }))
    .filter(({ info }) => info?.isFile)
    .sort((a, b) => Number(b.info?.mtime) - Number(a.info?.mtime));
  if (newest) return newest.file;
  throw badInput(
    `There is no progress journal at ${path}`,
    "name a journal, or run a review first",
  );
}

export function describeProgress(status: ProgressStatus): string {
  const { findings, fixed, rejected, escalated } = status.totals;
  const round = `round ${status.round}${status.cap ? ` of ${status.cap}` : ""}`;
  const legs = Object.entries(status.legs).map(([name, { outcome, model, elapsed_s }]) =>
    `  ${
      oneLine(
        [`${name}: ${outcome}`, model, elapsed_s && `${elapsed_s} s`].filter(Boolean).join(", "),
      )
    }`
  );
  return [
    `${oneLine(status.artifact) || "review"}: ${status.state}, ${round}`,
    `  last event: ${status.phase || "none"}, ${status.age_s} s ago`,
    ...legs,
    `  ${
      plural(findings, "finding")
    }: ${fixed} fixed, ${rejected} rejected, ${escalated} escalated`,
    ...status.unreadable ? [`  ${plural(status.unreadable, "unreadable line")}`] : [],
  ].join("\n");
}
