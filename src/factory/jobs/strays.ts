/** Inherited by all that one job or one grade starts. */
export const STRAY_VARIABLE = "DUALRING_STRAY";

// It wakes when its input closes, which a `kill -9` of this program does too.
const REAPER = `read -r _
for file in $(grep -lsF "${STRAY_VARIABLE}=$1" /proc/[0-9]*/environ); do
  at=\${file%/*}
  case "$(readlink "$at/cwd")/" in "$2"/*) kill -9 "\${at##*/}" ;; esac
done`;

export interface StrayWatch {
  /** For the processes to be watched. */
  env: Record<string, string>;
  end(): Promise<void>;
}

/**
 * Ends the processes that leave their group but stay in a folder, such as a dev server. A daemon
 * that moves elsewhere, as Gradle's does, may be serving another job by then, and so is spared.
 */
export function watchStrays(folder: string): StrayWatch {
  if (Deno.build.os !== "linux") return { env: {}, end: () => Promise.resolve() };
  const id = crypto.randomUUID();
  const reaper = new Deno.Command("/bin/sh", {
    args: ["-c", REAPER, "sh", id, Deno.realPathSync(folder)],
    cwd: "/",
    clearEnv: true,
    env: { PATH: Deno.env.get("PATH") ?? "" },
    stdin: "piped",
    stdout: "null",
    stderr: "null",
    detached: true,
  }).spawn();
  return {
    env: { [STRAY_VARIABLE]: id },
    async end() {
      await reaper.stdin.close();
      await reaper.status;
    },
  };
}
