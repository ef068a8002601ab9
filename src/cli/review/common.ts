import { resolve } from "pathe";
import { findRepo } from "../../git/repo.ts";
import { runAgent } from "../../hosts/runners.ts";
import type { Surroundings } from "../../review/sitting.ts";
import type { LimitFlags } from "../../review/variables.ts";
import { badInput } from "../../system/errors.ts";
import { stat } from "../../system/files.ts";
import { oneLine } from "../../system/text.ts";
import type { Values } from "../command.ts";
import { note } from "../print.ts";

/** `--project-dir` works like `git -C`: every other path is then taken from there. */
export function surroundings(options: Partial<Values<typeof LEG_OPTIONS>> = {}): Surroundings {
  const { "project-dir": folder, "progress-file": file } = options;
  if (folder) {
    if (!stat(resolve(folder))?.isDirectory) {
      throw badInput(`There is no folder ${folder}`, "check --project-dir");
    }
    Deno.chdir(folder);
  }
  return { repo: findRepo(), runner: runAgent, note, progressFile: file && resolve(file) };
}

export const notes = (coverage: readonly string[]): string[] =>
  coverage.map((text) => `note: ${oneLine(text, 700)}`);

/** The options of every command that runs different-family legs by themselves. */
export const LEG_OPTIONS = {
  "profile": { value: "NAME|PATH,...", type: "list", help: "the profiles to ask, all at once" },
  "model": { value: "MODEL", help: "a model or alias in place of each profile's own" },
  "timeout": { value: "SECONDS", type: "number", help: "for one leg (600)" },
  "max-turns": { value: "N", type: "count", help: "for one leg (60)" },
  "max-stream-bytes": { value: "N", type: "count", help: "for one leg (64 MiB)" },
  "budget-usd": { value: "USD", type: "number", help: "for one leg, as the host prices it (12)" },
  "progress-file": { value: "FILE", help: "append progress to this journal" },
  "project-dir": { value: "DIR", help: "run as if started in this folder" },
  "dry-run": { help: "check the input and the profiles; ask nobody" },
} as const;

export const legOptions = (options: Values<typeof LEG_OPTIONS>) => ({
  profiles: options.profile,
  model: options.model,
  dryRun: options["dry-run"],
  limits: {
    seconds: options.timeout,
    turns: options["max-turns"],
    bytes: options["max-stream-bytes"],
    budgetUsd: options["budget-usd"],
  } satisfies LimitFlags,
});
