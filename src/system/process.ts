import { alarm } from "./alarm.ts";
import { onInterrupt } from "./cleanup.ts";
import { messageOf } from "./errors.ts";
import { encode } from "./files.ts";
import { dieWithUs, killTree, signalProcess } from "./kill.ts";
import { oneLine } from "./text.ts";

export const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
/** In a hook, a process that is over this quickly is not worth a second one to watch it. */
const WATCH_AFTER_MS = 150;
/** How long a daemon that the process left behind may keep its pipes open. */
const DRAIN_MS = 1000;

export interface RunOptions {
  cwd: string;
  /** Added to our own environment. `undefined` removes a variable. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
  stdin?: string | undefined;
  timeoutMs?: number | undefined;
  /** Of stdout and stderr together. */
  maxBytes?: number | undefined;
  signal?: AbortSignal | undefined;
  onStart?: ((pid: number) => void) | undefined;
  /** Takes a stream piece by piece. The result then holds none of it. */
  onStdout?: ((text: string) => void) | undefined;
  onStderr?: ((text: string) => void) | undefined;
}

export type Ending = "exited" | "not-started" | "crashed" | "timed-out" | "too-large" | "cancelled";

export interface RunResult {
  ended: Ending;
  /** The exit status; 127 if the process never started, 128 and more after a signal. */
  code: number;
  stdout: string;
  stderr: string;
  ms: number;
}

let patient = true;

/** From now on no process outlives a `kill -9` of this one, however young it is. */
export const watchAtOnce = (): void => void (patient = false);

function environment(changes: RunOptions["env"] = {}) {
  const removes = Object.values(changes).includes(undefined);
  const all = Object.entries(removes ? { ...Deno.env.toObject(), ...changes } : changes);
  const env = Object.fromEntries(all.filter((pair): pair is [string, string] => pair[1] != null));
  return { env, clearEnv: removes };
}

/**
 * Runs a program in a process group of its own and never throws for what the program does. The
 * whole tree ends at a limit, on a signal to us, or when the program itself exits.
 */
export async function run(argv: readonly string[], options: RunOptions): Promise<RunResult> {
  const began = performance.now();
  const result: RunResult = { ended: "exited", code: 127, stdout: "", stderr: "", ms: 0 };
  if (options.signal?.aborted) return { ...result, ended: "cancelled" };
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(argv[0] ?? "", {
      args: argv.slice(1),
      cwd: options.cwd,
      ...environment(options.env),
      stdin: options.stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
      detached: true,
    }).spawn();
  } catch (error) {
    return { ...result, ended: "not-started", stderr: messageOf(error) };
  }

  let alive = true;
  const stop = (why: Ending) => {
    if (result.ended !== "exited") return;
    result.ended = why;
    if (alive) killTree(child.pid);
  };
  const cancel = () => stop("cancelled");
  const undo = [onInterrupt(cancel), () => options.signal?.removeEventListener("abort", cancel)];
  const after = (ms: number, step: () => void) => undo.push(alarm(ms, step));
  options.signal?.addEventListener("abort", cancel);
  const watch = () => undo.push(dieWithUs(child.pid));
  if (patient) after(WATCH_AFTER_MS, watch);
  else watch();
  if (options.timeoutMs) after(options.timeoutMs, () => alive && stop("timed-out"));

  let bytes = 0;
  const readers = { stdout: child.stdout.getReader(), stderr: child.stderr.getReader() };
  const drain = async (name: keyof typeof readers, listener?: (text: string) => void) => {
    const decoder = new TextDecoder();
    const texts: string[] = [];
    for (let piece; !(piece = await readers[name].read()).done;) {
      bytes += piece.value.length;
      if (bytes > (options.maxBytes ?? MAX_OUTPUT_BYTES)) {
        stop("too-large");
        await readers[name].cancel();
        break;
      }
      const text = decoder.decode(piece.value, { stream: true });
      if (listener) listener(text);
      else texts.push(text);
    }
    // Joining takes as much memory again, and of a flood only the end is ever shown.
    result[name] = (result.ended === "too-large" ? texts.slice(-2) : texts).join("");
  };
  const wait = async () => {
    const status = await child.status;
    alive = false;
    result.code = status.code;
    if (status.signal && result.ended === "exited") result.ended = "crashed";
    signalProcess(-child.pid, "SIGKILL");
    after(DRAIN_MS, () => Object.values(readers).forEach((reader) => reader.cancel()));
  };

  try {
    options.onStart?.(child.pid);
    if (options.stdin !== undefined) feed(child, encode(options.stdin));
    await Promise.all([
      drain("stdout", options.onStdout),
      drain("stderr", options.onStderr),
      wait(),
    ]);
  } catch (error) {
    cancel();
    throw error;
  } finally {
    for (const step of undo) step();
  }
  return { ...result, ms: Math.round(performance.now() - began) };
}

/** Gives a process its whole input. One that exits without reading it all is no error of ours. */
export function feed(child: Deno.ChildProcess, input: Uint8Array): void {
  const writer = child.stdin.getWriter();
  writer.write(new Uint8Array(input)).then(() => writer.close()).catch(() => {});
}

/** Why a run gave no usable answer, to follow the program's name in a sentence. */
export function describeEnding(result: RunResult): string {
  const said = oneLine((result.stderr.trim() || result.stdout.trim()).slice(-600), 600);
  const how = {
    "exited": `exited with status ${result.code}`,
    "not-started": "could not start",
    "crashed": `was killed by signal ${result.code - 128}`,
    "timed-out": `was stopped after ${Math.round(result.ms / 1000)} s`,
    "too-large": "printed more than the limit",
    "cancelled": "was cancelled",
  }[result.ended];
  return said ? `${how}: ${said}` : how;
}
