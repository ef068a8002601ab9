import { basename, dirname, join } from "pathe";
import { realPath } from "../../git/repo.ts";
import { badInput, couldNotRun, refused } from "../../system/errors.ts";
import { readText, remove, stat, writeDerived } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { pause } from "../../system/pause.ts";
import { NESTED, selfCommand } from "../../system/self.ts";
import { oneLine } from "../../system/text.ts";
import type { JobExit, JobMeta } from "../schema.ts";
import { JOB_VARIABLE, jobFiles, readExit, readMeta, wrapperLives } from "./files.ts";
import { processesOf } from "./kill.ts";
import { STRAY_VARIABLE } from "./strays.ts";

const TEMPORARY = ".dualring/tmp/env";
export const UV_CACHE = ".dualring/tmp/uv-cache";

export interface JobRequest {
  /** All paths are absolute. */
  jobDir: string;
  workdir: string;
  command: readonly string[];
  backend?: string | undefined;
  reportPath?: string | undefined;
  eventsFile?: string | undefined;
  stdinFile?: string | undefined;
  heartbeatSeconds?: number | undefined;
  sandboxEnv?: boolean | undefined;
  /** Added to our environment, and written to no file. `undefined` removes a variable. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

export function metaOf(request: JobRequest): JobMeta {
  const files = jobFiles(request.jobDir);
  const cwd = realPath(request.workdir);

  return {
    version: 1,
    id: crypto.randomUUID(),
    backend: request.backend ?? "cli",
    command: [...request.command],
    cwd,
    job_dir: request.jobDir,
    events_file: request.eventsFile ?? files.events,
    stderr_file: files.stderr,
    report_path: request.reportPath ?? null,
    stdin_file: request.stdinFile ?? null,
    heartbeat_sec: request.heartbeatSeconds || 30,
    wrapper_pid: null,
    child_pid: null,
    pgid: null,
    spawn_scope: "setsid",
    sandbox_env: request.sandboxEnv ?? false,
    ...request.sandboxEnv &&
      { sandbox_tmp: join(cwd, TEMPORARY), sandbox_uv_cache: join(cwd, UV_CACHE) },
    started_at: new Date().toISOString(),
  };
}

/** Starts a job under a wrapper that outlives this program, and returns once it is running. */
export async function startJob(request: JobRequest): Promise<JobMeta> {
  const { jobDir, workdir, stdinFile } = request;
  if (!stat(workdir)?.isDirectory) throw badInput(`workdir ${workdir} is not a folder`);
  if (stdinFile && !stat(stdinFile)?.isFile) throw badInput(`stdin file ${stdinFile} is missing`);
  Deno.mkdirSync(jobDir, { recursive: true });
  const files = jobFiles(jobDir);
  return await withLock(join(jobDir, "start.lock"), async () => {
    // A wrapper lets go of its lock a moment after it writes the exit file.
    while (wrapperLives(jobDir) && readExit(jobDir)) await pause(10);
    // A new id would put what a dead wrapper left running beyond the reach of `job kill`.
    const unfinished = !readExit(jobDir) && readMeta(jobDir);
    if (wrapperLives(jobDir) || (unfinished && (await processesOf(unfinished)).length > 0)) {
      throw refused(`a job is running in ${jobDir}`, `dualring job kill ${basename(jobDir)}`);
    }
    const meta = metaOf(request);
    for (const stale of [files.exit, files.kill, files.heartbeat]) remove(stale);
    Deno.mkdirSync(dirname(meta.events_file), { recursive: true });
    for (const log of [meta.events_file, meta.stderr_file]) Deno.writeTextFileSync(log, "");
    writeDerived(files.meta, meta);

    const withheld = { [NESTED]: undefined, [STRAY_VARIABLE]: undefined };
    const env = { ...Deno.env.toObject(), ...withheld, ...request.env };
    const [program = "", ...args] = [...selfCommand(), "job", "supervise", jobDir];
    const wrapper = new Deno.Command(program, {
      args,
      cwd: jobDir,
      clearEnv: true,
      env: {
        ...Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)),
        [JOB_VARIABLE]: meta.id ?? "",
      },
      stdin: "null",
      stdout: "null",
      stderr: "null",
      detached: true,
    }).spawn();
    let ended = false;
    wrapper.status.then(() => ended = true);
    wrapper.unref();
    while (!readMeta(jobDir)?.child_pid && !readExit(jobDir)) {
      if (ended) throw couldNotRun(`the wrapper ended: ${oneLine(readText(files.stderr) ?? "")}`);
      await pause(10);
    }
    return readMeta(jobDir) ?? meta;
  });
}

/** Waits for a job's end. `undefined` if its wrapper died without recording one. */
export async function awaitExit(dir: string): Promise<JobExit | undefined> {
  while (!readExit(dir) && wrapperLives(dir)) await pause(50);
  return readExit(dir);
}
