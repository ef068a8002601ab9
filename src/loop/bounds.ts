import { anchorKind } from "../anchors/kinds.ts";
import type { Draft } from "../findings/finding.ts";
import { checkRules } from "../gates/rules/rules.ts";
import { belonging, type Bounds } from "../git/belonging.ts";
import { type Change, touchedPaths } from "../git/diff.ts";
import { CONFIG_FILE, type Repo } from "../git/repo.ts";
import type { Task } from "./task.ts";

/** The task's blueprint, with a tree that holds it as frozen. */
export const pinnedOf = (task: Task | undefined): Record<string, string> =>
  task?.blueprint ? { [task.blueprint.path]: task.blueprint.pinned } : {};

export const boundsOf = (task: Task | undefined): Bounds | undefined =>
  task?.files.length ? { declared: task.files } : undefined;

/** Anchors and the config have gates of their own, and a rollback leaves them alone. */
export const isGoverning = (path: string): boolean => {
  const kind = anchorKind(path);
  return path === CONFIG_FILE || (kind !== undefined && kind !== "design" && kind !== "openapi");
};

export const outOfBounds = (changes: readonly Change[], bounds: Bounds): Draft[] =>
  belonging(changes, bounds).violations.filter((path) => !isGoverning(path)).map((file) => ({
    level: "contestable",
    rule: "out-of-scope",
    file,
    detail: "The task did not declare this file.",
    suggestion: "Undo the change to it.",
  }));

export const ruleChanges = (
  repo: Repo,
  base: string,
  tree: string,
  changes: readonly Change[],
  task: Task | undefined,
): Promise<Draft[]> =>
  checkRules({ repo, base, tree, touched: touchedPaths(changes), wiring: task?.wiring });
