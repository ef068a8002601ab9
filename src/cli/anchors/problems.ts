import { dirname, join } from "pathe";
import { readBlueprint } from "../../anchors/blueprint.ts";
import { onDisk } from "../../anchors/forms.ts";
import { rowsOf, rowsWithKey } from "../../anchors/frontmatter.ts";
import { anchorKind } from "../../anchors/kinds.ts";
import { lintBlueprint } from "../../anchors/lint.ts";
import { describeProblem, isError, type Problem } from "../../anchors/problems.ts";
import { isFrozen } from "../../anchors/rule.ts";
import type { Repo } from "../../git/repo.ts";
import { badInput } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import type { Output } from "../command.ts";

const MOST_SHOWN = 40;

function visualProblems(repo: Repo, path: string, text: string): Problem[] {
  const ref = readBlueprint(text, path).blueprint.visualRef;
  if (!ref) return [];
  const line = (rowsWithKey(rowsOf(text), "visual_ref")[0] ?? 0) + 1;
  const design = [ref, join(dirname(path), ref)].map((file) => onDisk(repo, file))
    .find(({ text }) => text !== undefined);
  if (design && isFrozen(design)) return [];
  return [
    design
      ? {
        level: "warning",
        line,
        message: `${ref} is not frozen`,
        fix: "run `blueprint freeze` on it",
      }
      : {
        level: "error",
        line,
        message: `${ref} does not exist`,
        fix: "give its path from the root",
      },
  ];
}

/** What lint says of a file. One that is no anchor is read as `otherwise`. */
export async function problemsOf(repo: Repo, path: string, otherwise = "blueprint") {
  const text = readText(join(repo.root, path));
  if (text === undefined) throw badInput(`${path} does not exist`, "check the spelling");
  const kind = anchorKind(path) ?? otherwise;
  if (kind === "plan-queue") {
    return (await import("../../plan/lint.ts")).lintQueue(repo, text, path);
  }
  if (kind !== "blueprint") return [];
  return [...visualProblems(repo, path, text), ...lintBlueprint(text, path)];
}

export function describeProblems(path: string, problems: readonly Problem[]): string[] {
  const sorted = problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const rest = problems.length - MOST_SHOWN;
  const rows = sorted.slice(0, MOST_SHOWN).map((problem) => describeProblem(path, problem));
  return rest > 0 ? [...rows, `and ${rest} more`] : rows;
}

/** Lint's report. A file that cannot be used is bad input; one that only has faults fails. */
export function lintOutput(file: string, problems: Problem[]): Output {
  const ok = !problems.some(isError);
  return {
    json: { ok, file, problems },
    text: describeProblems(file, problems).join("\n") || `${file}: no problems`,
    exit: ok ? 0 : problems.some(({ level }) => level === "fatal") ? 2 : 1,
  };
}
