import { dirname, join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { onInterrupt } from "../system/cleanup.ts";
import { messageOf } from "../system/errors.ts";
import { listDirectory, remove } from "../system/files.ts";
import { safeName } from "../system/hash.ts";
import { withLock } from "../system/lock.ts";
import { stamp } from "../system/text.ts";
import type { ProgressEvent, RunOutcome } from "./progress-events.ts";

export const PROGRESS_FILE = "progress.jsonl";
const RUNS_KEPT = 50;

export const runsFolder = (repo: Repo): string => join(repo.state, "reviews");

/** Held while dualring itself writes a journal, which tells a killed run from a slow one. */
export const livenessLock = (file: string): string => `${file}.lock`;

/** Adds one line in one write, so that writers side by side never mix their lines. */
export function appendProgress(file: string, event: ProgressEvent): void {
  Deno.mkdirSync(dirname(file), { recursive: true });
  const line = JSON.stringify({ ts: new Date().toISOString(), ...event });
  Deno.writeTextFileSync(file, `${line}\n`, { append: true });
}

export interface Progress {
  file: string;
  emit(event: ProgressEvent): void;
  /** How the run will be said to have ended. */
  outcome: RunOutcome;
}

export interface ProgressOptions {
  start: Omit<Extract<ProgressEvent, { type: "run-start" }>, "type">;
  /** A journal of the caller's choice, in place of a new one in the state folder. */
  file?: string | undefined;
  note(text: string): void;
}

function newJournal(repo: Repo, subject: string): string {
  const runs = listDirectory(runsFolder(repo)).map(({ name }) => name).sort();
  for (const old of runs.slice(0, -RUNS_KEPT)) remove(join(runsFolder(repo), old));
  const folder = statePath(repo, "reviews", `${stamp()}-${safeName(subject)}-${Deno.pid}`);
  Deno.mkdirSync(folder, { recursive: true });
  return join(folder, PROGRESS_FILE);
}

/** Runs a review with a journal that others can watch. One that cannot be written only warns. */
export async function withProgress<T>(
  repo: Repo,
  { start, file: chosen, note }: ProgressOptions,
  step: (progress: Progress) => Promise<T>,
): Promise<T> {
  let [rounds, warned] = [0, false];
  const progress: Progress = {
    file: chosen ?? newJournal(repo, start.artifact),
    outcome: "aborted",
    emit(event) {
      if ("round" in event) rounds = Math.max(rounds, event.round);
      if (event.type === "hetero-heartbeat") note(JSON.stringify(event));
      try {
        appendProgress(progress.file, event);
      } catch (error) {
        if (!warned) note(`The review goes on without its progress journal: ${messageOf(error)}`);
        warned = true;
      }
    },
  };
  const end = () => progress.emit({ type: "run-end", outcome: progress.outcome, rounds });
  const journalled = async () => {
    progress.emit({ type: "run-start", ...start });
    const withdraw = onInterrupt(end);
    try {
      return await step(progress);
    } finally {
      withdraw();
      end();
    }
  };
  return await (chosen ? journalled() : withLock(livenessLock(progress.file), journalled));
}
