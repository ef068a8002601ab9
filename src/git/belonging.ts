import { pathMatcher } from "../system/globs.ts";
import { type Change, touchedPaths } from "./diff.ts";
import { STATE_FOLDER } from "./repo.ts";

/** Each list holds paths, folders or globs. */
export interface Bounds {
  declared: readonly string[];
  /** Tolerated without being the task's own, such as lockfiles. */
  allowed?: readonly string[] | undefined;
  /** Off limits even if a glob covers them. Only a declaration by exact name lifts that. */
  sacred?: readonly string[] | undefined;
}

export type Belonging = Record<"in_scope" | "allowlisted" | "violations" | "sacred", string[]>;

/** Sorts what a change touched by whether it belongs. A renamed file counts under both names. */
export function belonging(changes: readonly Change[], bounds: Bounds): Belonging {
  const named = new Set(bounds.declared.map((path) => path.normalize()));
  const rules: [keyof Belonging, (path: string) => boolean][] = [
    ["in_scope", (path) => named.has(path.normalize())],
    ["sacred", pathMatcher([STATE_FOLDER, ...bounds.sacred ?? []])],
    ["in_scope", pathMatcher(bounds.declared)],
    ["allowlisted", pathMatcher(bounds.allowed ?? [])],
  ];
  const sorted: Belonging = { in_scope: [], allowlisted: [], violations: [], sacred: [] };
  for (const path of touchedPaths(changes)) {
    sorted[rules.find(([, matches]) => matches(path))?.[0] ?? "violations"].push(path);
  }
  return sorted;
}
