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

export const printJson = (value: unknown): void => printRaw(JSON.stringify(value, null, 2));

export const printText = (text: string): void => printRaw(printable(text));

/** Progress and diagnostics. */
export const note = (text: string): void => write(Deno.stderr, printable(text));
