import { parseEnv } from "node:util";
import { join } from "pathe";
import type { AgentLimits } from "../system/agent.ts";
import { badInput } from "../system/errors.ts";
import { readText } from "../system/files.ts";

export const SHELL = "the shell";
const FILES = [".env.dualring", ".env"];

export interface Variable {
  name: string;
  value: string;
  /** {@linkcode SHELL} or a file's name. */
  from: string;
}

/**
 * A `HETERO_*` setting or a profile's token. The files are only ever asked for one name, so
 * nothing else in them reaches this process's environment or a child's.
 */
export function variable(root: string, name: string): Variable | undefined {
  for (const from of [SHELL, ...FILES]) {
    const value = from === SHELL
      ? Deno.env.get(name)
      : (parseEnv(readText(join(root, from)) ?? "") as Record<string, string>)[name];
    if (value?.trim()) return { name, value: value.trim(), from };
  }
}

/** The first of several `HETERO_*` settings that is set. */
export const setting = (root: string, prefixes: readonly string[], key: string) =>
  prefixes.map((prefix) => variable(root, `${prefix}_${key}`)).find(Boolean);

export type LimitFlags = { [Key in keyof AgentLimits]?: number | undefined };

const LIMIT_KEYS = {
  seconds: "TIMEOUT",
  turns: "MAX_TURNS",
  bytes: "MAX_STREAM_BYTES",
  budgetUsd: "BUDGET_USD",
} as const;

/** The limits of a different-family leg: a flag, then a variable, then the config. */
export function legLimits(
  root: string,
  prefixes: readonly string[],
  flags: LimitFlags,
  config: AgentLimits,
): AgentLimits {
  const limit = (key: keyof AgentLimits) => {
    const given = flags[key] === undefined && setting(root, prefixes, LIMIT_KEYS[key]);
    if (!given) return flags[key] ?? config[key];
    const whole = key === "turns" || key === "bytes";
    if ((whole ? /^\d+$/ : /^\d*\.?\d+$/).test(given.value)) return Number(given.value);
    throw badInput(
      `${given.name} in ${given.from} is not a ${whole ? "whole number" : "number"}`,
      `write it as ${given.name}=${config[key]}`,
    );
  };
  return {
    seconds: limit("seconds"),
    turns: limit("turns"),
    bytes: limit("bytes"),
    budgetUsd: limit("budgetUsd"),
  };
}
