import { writeAll } from "../system/files.ts";
import { printable } from "../system/text.ts";

function write(stream: typeof Deno.stdout, text: string): void {
  try {
    writeAll(stream, text.endsWith("\n") ? text : `${text}\n`);
  } catch (error) {
    // A reader such as `head` may leave early.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

/** Prints a document to stdout unchanged. */
export const printRaw = (text: string): void => write(Deno.stdout, text);

/** What JSON leaves as it is, though a terminal or a CI runner would obey it. */
const OBEYED = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]|#(?=#(vso)?\[)/g;

const escaped = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const printJson = (value: unknown): void =>
  printRaw(JSON.stringify(value, null, 2).replace(OBEYED, escaped));

/** A CI runner obeys `::` at the start of a line, even an indented one, and `##[` anywhere. */
const inert = (text: string) =>
  printable(text).replace(/^([^\S\n]*)::/gm, "$1\\::").replace(/##(vso)?\[/g, "##$1\\[");

export const printText = (text: string): void => printRaw(inert(text));

/** Progress and diagnostics. */
export const note = (text: string): void => write(Deno.stderr, inert(text));
