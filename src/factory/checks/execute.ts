import { couldNotRun } from "../../system/errors.ts";
import { describeEnding, run } from "../../system/process.ts";
import { NESTED } from "../../system/self.ts";
import { which } from "../../system/which.ts";
import { Capture } from "./capture.ts";
import type { RunItem } from "./parse.ts";

export const EXECUTORS = ["bash", "sh", "powershell"] as const;
export type Executor = (typeof EXECUTORS)[number];

const SHELLS: Record<Executor, [program: string, ...flags: string[]]> = {
  bash: ["bash", "--noprofile", "--norc", "-c"],
  sh: ["sh", "-c"],
  powershell: ["pwsh", "-NoProfile", "-NonInteractive", "-Command"],
};

/** The argv to which a command is appended. */
export function shellFor(executor: Executor): string[] {
  const [program, ...flags] = SHELLS[executor];
  const path = which(program);
  if (path) return [path, ...flags];
  throw couldNotRun(`${program} is not on PATH`, `install it, or choose another executor`);
}

export interface ItemResult extends RunItem {
  code: number;
  passed: boolean;
  /** The expected texts that stdout lacked. */
  missing: readonly string[];
  timed_out: boolean;
  ms: number;
  bytes: number;
  truncated: boolean;
  /** An excerpt of stdout, then one of stderr. */
  output: string[];
}

export interface ItemSetting {
  shell: readonly string[];
  cwd: string;
  env: Record<string, string>;
  maxLines: number;
  /** 0 for no limit. */
  timeoutSeconds: number;
}

/** Starts an item in a new shell. `soFar` gives what it has printed, should we be interrupted. */
export function startItem(item: RunItem, setting: ItemSetting) {
  const stdout = new Capture(setting.maxLines, item.matches);
  const stderr = new Capture(setting.maxLines);
  const soFar = () => [...stdout.excerpt().lines, ...stderr.excerpt().lines];
  const result = run([...setting.shell, item.command], {
    cwd: setting.cwd,
    env: { ...setting.env, [NESTED]: "1" },
    maxBytes: Infinity,
    timeoutMs: setting.timeoutSeconds * 1000,
    onStdout: stdout.take,
    onStderr: stderr.take,
  }).then((ran): ItemResult => {
    if (ran.ended === "not-started") throw couldNotRun(`the shell ${describeEnding(ran)}`);
    const timedOut = ran.ended === "timed-out";
    const parts = [stdout.excerpt(), stderr.excerpt()];
    return {
      ...item,
      code: ran.code,
      passed: !timedOut && ran.code === item.exit && stdout.missing.length === 0,
      missing: stdout.missing,
      timed_out: timedOut,
      ms: ran.ms,
      bytes: stdout.bytes + stderr.bytes,
      truncated: parts.some((part) => part.truncated),
      output: parts.flatMap((part) => part.lines),
    };
  });
  return { result, soFar };
}
