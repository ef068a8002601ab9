import { basename, dirname, join, resolve } from "pathe";
import { inRepo, realPath, type Repo } from "../../git/repo.ts";
import type { Limits } from "../../loop/events.ts";
import type { StartOptions } from "../../loop/start.ts";
import { badInput } from "../../system/errors.ts";
import type { Values } from "../command.ts";

/** The options that `start` and `loop-state init` share. */
export const OPENING_OPTIONS = {
  "goal": { value: "TEXT", help: "what the change must do, for a task with no blueprint" },
  "files": { value: "GLOB", type: "list", help: "what the task may touch, from the root" },
  "cap-m": { value: "N", type: "count", help: "checks before the task is advised to narrow (8)" },
  "thrash-n": { value: "N", type: "count", help: "repeats of one fault before it escalates (3)" },
  "step-cap": {
    value: "N",
    type: "count",
    help: "checks and reviews before it is terminated (200)",
  },
  "time-cap": { value: "SECONDS", type: "count", help: "working time (off)" },
  "token-cap": { value: "N", type: "count", help: "tokens (off)" },
  "cost-cap": { value: "USD", type: "number", help: "cost (off)" },
  "attended": { value: "BOOL", choices: ["true", "false"], help: "false rolls drift back unasked" },
  "commit": {
    value: "POLICY",
    choices: ["auto-per-stage", "manual", "none"],
    help: "for the record",
  },
  "upstream": { value: "JSON", help: "where the plan came from, for the record" },
  "codebase-novelty": {
    value: "KIND",
    choices: ["novel", "familiar"],
    help: "declares an L4 descriptor",
  },
  "req-clarity": { value: "KIND", choices: ["fuzzy", "specd"], help: "for the descriptor" },
  "difficulty": {
    value: "LEVEL",
    choices: ["high", "moderate", "low"],
    help: "for the descriptor",
  },
  "target-horizon-steps": { value: "N", type: "count", help: "for the descriptor (60)" },
} as const;

/** A path that the user gave, relative to the root. */
export function rootRelative(repo: Repo, given: string): string {
  const absolute = resolve(given);
  const path = inRepo(repo, join(realPath(dirname(absolute)), basename(absolute)));
  if (path) return path;
  throw badInput(`${given} is outside ${repo.root}`, "name a file in the repository");
}

function upstreamOf(json: string): Record<string, unknown> {
  try {
    const value = JSON.parse(json);
    if (value?.constructor === Object) return value;
  } catch {
    // Reported below.
  }
  throw badInput(
    "--upstream takes a JSON object",
    `for example: --upstream '{"producer":"planner"}'`,
  );
}

export function openingOf(id: string, options: Values<typeof OPENING_OPTIONS>): StartOptions {
  const limits: Record<keyof Limits, number | undefined> = {
    iterations: options["cap-m"],
    repeats: options["thrash-n"],
    steps: options["step-cap"],
    seconds: options["time-cap"],
    tokens: options["token-cap"],
    cost: options["cost-cap"],
  };
  const novelty = options["codebase-novelty"];
  const attended = options.attended !== "false";
  return {
    id,
    goal: options.goal?.trim() || undefined,
    files: options.files,
    limits: Object.fromEntries(Object.entries(limits).filter(([, cap]) => cap !== undefined)),
    unattended: !attended,
    commitPolicy: options.commit,
    upstream: options.upstream === undefined ? undefined : upstreamOf(options.upstream),
    descriptor: novelty && {
      codebase_novelty: novelty,
      requirement_clarity: options["req-clarity"] ?? "specd",
      difficulty: options.difficulty ?? "low",
      attended,
      declared_at: new Date().toISOString(),
      target_horizon_steps: options["target-horizon-steps"] ?? 60,
    },
  };
}
