import { dirname } from "pathe";
import { couldNotRun, messageOf } from "../../system/errors.ts";
import { writeAll } from "../../system/files.ts";
import { oneLine, printable } from "../../system/text.ts";
import type { ItemResult } from "./execute.ts";
import { describeExpectation, type RunItem } from "./parse.ts";

/** A file that is written as things happen, so that a killed run leaves what it had. */
export class Log {
  readonly #file: Deno.FsFile | undefined;

  constructor(path: string | undefined) {
    if (path === undefined) return;
    try {
      Deno.mkdirSync(dirname(path), { recursive: true });
      this.#file = Deno.openSync(path, { create: true, write: true, truncate: true });
    } catch (error) {
      throw couldNotRun(`cannot write ${path}: ${messageOf(error)}`, "name another file");
    }
  }

  add(...lines: string[]): void {
    if (this.#file) writeAll(this.#file, lines.map((line) => `${line}\n`).join(""));
  }

  close(): void {
    this.#file?.close();
  }
}

/** Every line of a command's output gets a margin, so that none can pass for one of ours. */
export const quoted = (output: readonly string[]): string[] =>
  output.map((line) => `| ${line.replace(/[\u2028\u2029]/g, " ")}`);

export const itemHeading = (item: RunItem): string[] => [
  "",
  `## ${oneLine(item.section)} line ${item.line}`,
  `$ ${printable(item.command)}`,
];

export function itemEvidence(result: ItemResult): string[] {
  const flags = `${result.truncated ? " truncated" : ""}${result.timed_out ? " timed-out" : ""}`;
  return [
    `exit: ${result.code}  ms: ${result.ms}  bytes: ${result.bytes}${flags}`,
    `expected: ${printable(describeExpectation(result))}`,
    `verdict: ${result.passed ? "PASS" : "FAIL"}`,
    ...quoted(result.output),
  ];
}

/** Why an item failed, on one line. */
export function describeFailedItem(file: string, item: ItemResult): string {
  const why = item.timed_out
    ? "timed out"
    : item.code !== item.exit
    ? `exited ${item.code}, not ${item.exit}`
    : `did not print "${oneLine(item.missing[0] ?? "", 100)}"`;
  return `${file}:${item.line} \`${oneLine(item.command, 200)}\` ${why}`;
}
