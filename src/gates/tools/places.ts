import { join } from "pathe";

/** The root-relative folder that a path in a manifest leads to from `dir`. */
export const folderAt = (dir: string, path: string): string =>
  join("/", dir, path).replace(/^\/|\/$/g, "");

/** The line on which a pattern first matches. */
export function lineOf(text: string | undefined, pattern: RegExp | string): number | undefined {
  const at = (typeof pattern === "string" ? text?.indexOf(pattern) : text?.search(pattern)) ?? -1;
  return at < 0 ? undefined : text?.slice(0, at).split("\n").length;
}
