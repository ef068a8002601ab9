import { decode, encode } from "./files.ts";

/** Sends a signal to a process, or to a group for a negative id. False if nothing was there. */
export function signalProcess(pid: number, signal: Deno.Signal): boolean {
  try {
    Deno.kill(pid, signal);
    return true;
  } catch {
    return false;
  }
}

/** Each live process with its parent. Deno keeps `/proc` from a program without `-A`. */
function parentsByPid(): [pid: number, parent: number][] {
  const argv: [string, ...string[]] = Deno.build.os === "linux"
    ? ["sh", "-c", "cat /proc/[0-9]*/stat"]
    : ["ps", "-A", "-o", "pid=,ppid="];
  const table = new Deno.Command(argv[0], { args: argv.slice(1), stderr: "null" }).outputSync();
  return [...decode(table.stdout).matchAll(/^\s*(\d+) (?:\(.*\) \S)?\s*(\d+)/gm)]
    .map((row) => [Number(row[1]), Number(row[2])]);
}

/** Kills a group's leader and all below it, also descendants that made groups of their own. */
export function killTree(leader: number): void {
  if (Deno.build.os === "windows") {
    new Deno.Command("taskkill", { args: ["/T", "/F", "/PID", `${leader}`] }).outputSync();
    return;
  }
  signalProcess(-leader, "SIGSTOP");
  const doomed = new Set([leader]);
  try {
    const children = Map.groupBy(parentsByPid(), ([, parent]) => parent);
    for (const pid of doomed) for (const [child] of children.get(pid) ?? []) doomed.add(child);
  } finally {
    for (const pid of doomed) signalProcess(-pid, "SIGKILL") || signalProcess(pid, "SIGKILL");
  }
}

// The last line that it reads names the groups still running when our end of the pipe closed.
const REAPER = "while read -r line; do groups=$line; done; for g in $groups; do kill -9 -$g; done";

const watched = new Set<number>();
let reaper: WritableStreamDefaultWriter<Uint8Array> | undefined;

function tellReaper(): void {
  if (!reaper) {
    const child = new Deno.Command("/bin/sh", {
      args: ["-c", REAPER],
      stdin: "piped",
      stdout: "null",
      stderr: "null",
      detached: true,
    }).spawn();
    child.unref();
    reaper = child.stdin.getWriter();
  }
  reaper.write(encode(`${[...watched].join(" ")}\n`)).catch(() => {});
}

/** Ends a process group even if this program is killed outright. Returns what withdraws that. */
export function dieWithUs(leader: number): () => void {
  if (Deno.build.os === "windows") return () => {};
  watched.add(leader);
  tellReaper();
  return () => {
    watched.delete(leader);
    tellReaper();
  };
}
