import { lines } from "../../system/text.ts";
import { tailOf } from "./files.ts";

const MOST_BYTES = 2 ** 18;

export interface Report {
  text: string;
  /** The word on the last line, such as `COMPLETE`. Absent while the report has no such line. */
  status: string | undefined;
  /** What follows that word. */
  reason: string;
  /** What each `PHASE 0: CONFLICT` line says. */
  conflicts: string[];
}

/** A line without the Markdown that models put round a keyword. */
export const plain = (line: string): string =>
  line.replace(/^[\s>#*_`-]+/, "").replaceAll("**", "").trim().replace(/`$/, "");

/** What follows a keyword, on each line that begins with it. */
export const linesAfter = (text: string, keyword: RegExp): string[] =>
  lines(text).map(plain).filter((line) => keyword.test(line))
    .map((line) => line.replace(keyword, "").replace(/^[\s:–—-]+/, ""));

export function parseReport(text: string): Report {
  const last = lines(text).map(plain).findLast(Boolean) ?? "";
  const [, status, reason = ""] = /^STATUS:\s*(\w*)[\s:–—-]*(.*)/.exec(last) ?? [];
  return {
    text,
    status: status?.toUpperCase(),
    reason: reason.replace(/^\((.*)\)\.?$/, "$1"),
    conflicts: linesAfter(text, /^PHASE 0:\s*CONFLICT\b/i).filter((what) => !/^none\b/i.test(what)),
  };
}

export const readReport = (path: string): Report => parseReport(tailOf(path, MOST_BYTES));

export const isComplete = ({ status }: Report): boolean =>
  status === "COMPLETE" || status === "COMPLETE_WITH_CONCERNS";
