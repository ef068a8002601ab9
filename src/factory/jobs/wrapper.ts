import { findRepo, statePath } from "../../git/repo.ts";
import { refused } from "../../system/errors.ts";
import { exists, readText, writeAll, writeDerived } from "../../system/files.ts";
import { signalProcess } from "../../system/kill.ts";
import { withLock } from "../../system/lock.ts";
import { describeEnding, run } from "../../system/process.ts";
import type { JobExit, JobMeta } from "../schema.ts";
import { jobFiles, readExit, readMeta } from "./files.ts";
import { watchStrays } from "./strays.ts";

/** Between TERM and KILL. */
export const GRACE_MS = 5000;
const POLL_MS = 100;

function sandboxVariables({ cwd, sandbox_tmp: tmp, sandbox_uv_cache: cache }: JobMeta) {
  if (!tmp || !cache) return {};
  statePath({ ...findRepo(cwd), state: `${cwd}/.dualring` });
  for (const folder of [tmp, cache]) Deno.mkdirSync(folder, { recursive: true });
  return { TEMP: tmp, TMP: tmp, TMPDIR: tmp, UV_CACHE_DIR: cache };
}

async function supervise(dir: string, meta: JobMeta): Promise<void> {
  const files = jobFiles(dir);
  const open = (path: string) => Deno.openSync(path, { append: true, create: true });
  const [events, stderr] = [open(meta.events_file), open(meta.stderr_file)];
  const abort = new AbortController();
  let child = 0;
  let beat = 0;
  let askedAt = 0;
  // By the wall clock, so that the first tick after the machine wakes renews the heartbeat.
  const tick = () => {
    if (Date.now() - beat >= meta.heartbeat_sec * 1000) {
      beat = Date.now();
      // A full disk or a deleted folder shows as a stale heartbeat; it must not end the job.
      Deno.writeTextFile(files.heartbeat, `${new Date().toISOString()}\n`).catch(() => {});
    }
    if (child && !askedAt && exists(files.kill)) {
      askedAt = Date.now();
      signalProcess(-child, "SIGTERM");
    }
    if (askedAt && Date.now() - askedAt > GRACE_MS) abort.abort();
  };
  Deno.writeTextFileSync(files.heartbeat, `${new Date().toISOString()}\n`);
  const timer = setInterval(tick, POLL_MS);
  const strays = watchStrays(meta.cwd);
  const result = await run(meta.command, {
    cwd: meta.cwd,
    env: { PWD: meta.cwd, ...sandboxVariables(meta), ...strays.env },
    stdin: meta.stdin_file ? readText(meta.stdin_file) : undefined,
    maxBytes: Infinity,
    signal: abort.signal,
    onStart(pid) {
      child = pid;
      writeDerived(files.meta, { ...meta, wrapper_pid: Deno.pid, child_pid: pid, pgid: pid });
    },
    onStdout: (text) => writeAll(events, text),
    onStderr: (text) => writeAll(stderr, text),
  }).finally(() => {
    clearInterval(timer);
    return strays.end();
  });
  if (result.ended === "not-started") {
    writeAll(stderr, `${meta.command[0]} ${describeEnding(result)}\n`);
  }
  const killed = exists(files.kill);
  const exit: JobExit = {
    id: meta.id,
    // A job that answers TERM with a tidy exit has still not finished its work.
    exit_code: killed ? result.code || 143 : result.code,
    killed,
    ended_at: new Date().toISOString(),
  };
  writeDerived(files.exit, exit);
}

/** The wrapper: runs the command in a job's meta file, and keeps the job's other files. */
export function superviseJob(dir: string): Promise<void> {
  return withLock(jobFiles(dir).lock, async () => {
    const meta = readMeta(dir);
    if (!meta || meta.child_pid || readExit(dir)) {
      throw refused(`${dir} holds no job that waits to start`, "dualring job run --help");
    }
    await supervise(dir, meta);
  });
}
