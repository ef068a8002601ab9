import { lines } from "../../system/text.ts";
import type { Issue } from "../tool.ts";

/** Longer lines are cut before they are matched, so that no pattern can take long. */
const LINE_LIMIT = 4000;

/**
 * One issue for each line that matches. The pattern's named groups are `file`, `line`, `column`,
 * `rule`, `message` and `level`; a level other than `error` is a warning.
 */
export function issuesByLine(text: string, pattern: RegExp, defaultRule: string): Issue[] {
  return lines(text).flatMap((row) => {
    const found = pattern.exec(row.slice(0, LINE_LIMIT))?.groups;
    if (!found) return [];
    return {
      file: found.file ?? "",
      line: Number(found.line ?? 0),
      column: Number(found.column ?? 0),
      rule: found.rule ?? defaultRule,
      message: found.message ?? row,
      warning: found.level !== undefined && found.level.toLowerCase() !== "error",
    };
  });
}

/** A formatter's objection to a file. */
export const unformatted = (file: string, line?: number): Issue => ({
  file,
  line,
  rule: "format",
  message: "not formatted",
});
