import { join } from "pathe";
import {
  decode,
  exists,
  ifPresent,
  listDirectory,
  readDerived,
  readText,
  stat,
  writeAtomic,
} from "../../system/files.ts";
import { isLocked } from "../../system/lock.ts";
import type { JobExit, JobMeta } from "../schema.ts";

/** Every process of a job inherits this variable, which holds the job's random id. */
export const JOB_VARIABLE = "DUALRING_JOB";

export const jobFiles = (dir: string) => ({
  meta: join(dir, "job.meta.json"),
  heartbeat: join(dir, "job.heartbeat"),
  exit: join(dir, "job.exit.json"),
  events: join(dir, "events.jsonl"),
  stderr: join(dir, "stderr.log"),
  kill: join(dir, "job.kill"),
  /** Holds the id of the last job whose end a command has reported. */
  reported: join(dir, "job.reported"),
  /** Held by the wrapper for as long as it lives. Unlike a pid, it cannot be someone else's. */
  lock: join(dir, "job.lock"),
});

export const readMeta = (dir: string): JobMeta | undefined => readDerived(jobFiles(dir).meta);

/** How the job ended. An exit file that an earlier job left in the folder does not count. */
export function readExit(dir: string, file = jobFiles(dir).exit): JobExit | undefined {
  const [meta, exit] = [readMeta(dir), readDerived<JobExit>(file)];
  if (!meta || !Number.isInteger(exit?.exit_code) || exit?.id !== meta.id) return undefined;
  const earlier = !meta.id && Date.parse(exit?.ended_at ?? "") < Date.parse(meta.started_at);
  return earlier ? undefined : exit;
}

/** Whether someone has been told how the job ended. */
export const isReported = (dir: string): boolean =>
  !!readExit(dir) && readText(jobFiles(dir).reported) === `${readMeta(dir)?.id}`;

export function markReported(dir: string): void {
  const exit = readExit(dir);
  if (exit) writeAtomic(jobFiles(dir).reported, `${exit.id}`);
}

export function wrapperLives(dir: string): boolean {
  const { lock } = jobFiles(dir);
  return exists(lock) && isLocked(lock);
}

export const isRunning = (dir: string): boolean => wrapperLives(dir) && !readExit(dir);

/** The end of a file of any size. */
export function tailOf(path: string, bytes: number): string {
  const file = stat(path)?.isFile ? ifPresent(() => Deno.openSync(path)) : undefined;
  if (!file) return "";
  try {
    const { size } = file.statSync();
    const buffer = new Uint8Array(Math.min(size, bytes));
    file.seekSync(size - buffer.length, Deno.SeekMode.Start);
    for (let at = 0; at < buffer.length;) at += file.readSync(buffer.subarray(at)) ?? buffer.length;
    return decode(buffer);
  } finally {
    file.close();
  }
}

/** The job folders at or below a folder. */
export function jobsIn(folder: string, depth = 3): string[] {
  if (exists(jobFiles(folder).meta)) return [folder];
  const inside = depth > 0 ? listDirectory(folder).filter((entry) => !entry.isFile) : [];
  return inside.map(({ name }) => name).sort()
    .flatMap((name) => jobsIn(join(folder, name), depth - 1));
}
