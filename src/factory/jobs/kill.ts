import { badInput, couldNotRun } from "../../system/errors.ts";
import { writeAtomic, writeDerived } from "../../system/files.ts";
import { signalProcess } from "../../system/kill.ts";
import { waitFor } from "../../system/pause.ts";
import { run } from "../../system/process.ts";
import type { JobExit, JobMeta } from "../schema.ts";
import { JOB_VARIABLE, jobFiles, readExit, readMeta, wrapperLives } from "./files.ts";
import { GRACE_MS } from "./wrapper.ts";

// Both print only the ids of the processes that carry the mark.
const FIND_MARKED = Deno.build.os === "linux"
  ? `grep -lsF "${JOB_VARIABLE}=$ID" /proc/[0-9]*/environ | cut -d/ -f3`
  : `ps -AwwE -o pid=,command= | awk 'index($0, "${JOB_VARIABLE}=" ENVIRON["ID"]) { print $1 }'`;

/**
 * The live processes that inherited a job's id, wherever they have moved since. A recorded pid is
 * never signalled, because the system may have given it to a stranger.
 */
export async function processesOf({ id }: JobMeta): Promise<number[]> {
  if (!id || !/^[\da-f-]{36}$/.test(id) || Deno.build.os === "windows") return [];
  const env = { [JOB_VARIABLE]: undefined, ID: id };
  const { stdout } = await run(["/bin/sh", "-c", FIND_MARKED], { cwd: "/", env });
  return (stdout.match(/\d+/g) ?? []).map(Number).filter((pid) => pid !== Deno.pid);
}

/** Ends a job and all that it started: TERM, then KILL. Gives the number of its processes. */
export async function killJob(dir: string): Promise<number> {
  const meta = readMeta(dir);
  if (!meta) throw badInput(`${dir} holds no job`, "dualring job list");
  const files = jobFiles(dir);
  const found = new Set(await processesOf(meta));
  if (!readExit(dir)) {
    writeAtomic(files.kill, `${new Date().toISOString()}\n`);
    await waitFor(() => !wrapperLives(dir), GRACE_MS + 2000);
  }
  const gone = await waitFor(async () => {
    const left = await processesOf(meta);
    for (const pid of left) if (signalProcess(pid, "SIGKILL")) found.add(pid);
    return left.length === 0 && !wrapperLives(dir);
  }, GRACE_MS);
  if (!gone) throw couldNotRun(`processes of ${dir} survive SIGKILL`, "try again in a moment");
  if (!readExit(dir)) {
    const ended_at = new Date().toISOString();
    writeDerived(
      files.exit,
      { id: meta.id, exit_code: 137, killed: true, ended_at } satisfies JobExit,
    );
  }
  found.delete(meta.wrapper_pid ?? 0);
  return found.size;
}
