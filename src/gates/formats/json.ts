import { lines } from "../../system/text.ts";

/** A tool's JSON document, after any lines that a wrapper printed first. Throws if there is none. */
export function jsonReport<T>(text: string): T {
  return JSON.parse(text.slice(Math.max(0, text.search(/^(\{|\[\s*[{\]"])/m))));
}

/** The objects of a stream with one on each line. Other lines are passed over. */
export function jsonLines<T>(text: string): T[] {
  return lines(text).flatMap((row) => {
    try {
      return row.startsWith("{") ? [JSON.parse(row)] : [];
    } catch {
      return [];
    }
  });
}
