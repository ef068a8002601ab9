import { clip, printable } from "../../system/text.ts";

const LINE_CHARACTERS = 500;
const SUMMARY_LINES = 20;
/** The lines in which pytest, TAP, Go, Cargo, Deno, Jest, Vitest and Maven give their verdicts. */
const SUMMARY =
  /\n(?:=+ (?:short test summary|\d+ (?:passed|failed|error))|(?:FAILED|ERROR|FAIL|not ok|--- FAIL:|test result:|(?:#|ℹ) (?:pass|fail)|ok \|) |\s{0,8}Tests:? +\d|\[\w+\] Tests run:)[^\n]{0,500}/g;

/** Watches one stream of any length in bounded memory: what it contains, and its telling parts. */
export class Capture {
  bytes = 0;
  #head = "";
  #tail = "";
  #length = 0;
  /** The unfinished last line, from its newline on. Empty inside an overlong one. */
  #line = "\n";
  #summary: string[] = [];
  #missing: string[];
  readonly #window: number;
  readonly #overlap: number;

  constructor(readonly maxLines: number, wanted: readonly string[] = []) {
    this.#missing = [...wanted];
    this.#overlap = Math.max(1, ...wanted.map((text) => text.length));
    this.#window = Math.max(maxLines * LINE_CHARACTERS, this.#overlap);
  }

  /** The wanted texts that have not occurred. */
  get missing(): readonly string[] {
    return this.#missing;
  }

  take = (text: string): void => {
    if (this.#missing.length > 0) {
      const seen = this.#tail.slice(-this.#overlap) + text;
      this.#missing = this.#missing.filter((wanted) => !seen.includes(wanted));
    }
    this.bytes += byteLength(text);
    this.#length += text.length;
    if (this.#head.length < this.#window) this.#head = (this.#head + text).slice(0, this.#window);
    this.#tail = (text.length < this.#window ? this.#tail + text : text).slice(-this.#window);

    const pending = this.#line + text;
    const last = pending.lastIndexOf("\n");
    if (last > 0) {
      const found = pending.slice(0, last).match(SUMMARY) ?? [];
      this.#summary = [...this.#summary, ...found.slice(-SUMMARY_LINES)].slice(-SUMMARY_LINES);
    }
    this.#line = last < 0 ? "" : pending.slice(last, last + LINE_CHARACTERS);
  };

  /** All of a short stream; of a long one its start, any test summary, and its end. */
  excerpt(): { lines: string[]; truncated: boolean } {
    const split = (text: string) => text ? text.replace(/\n$/, "").split("\n") : [];
    const show = (line: string) => printable(clip(line.replace(/\r$/, ""), LINE_CHARACTERS));
    const start = split(this.#head);
    if (this.#length <= this.#window && start.length <= this.maxLines) {
      const truncated = start.some((line) => line.length > LINE_CHARACTERS);
      return { lines: start.map(show), truncated };
    }
    const headLines = Math.floor(this.maxLines / 3);
    const head = start.slice(0, headLines).map(show);
    const tail = split(this.#tail).slice(headLines - this.maxLines)
      .map((line) => show(line.slice(-LINE_CHARACTERS)));
    const summary = this.#summary.map((line) => show(line.slice(1)))
      .filter((line) => !head.includes(line) && !tail.includes(line));
    const gap = summary.length > 0 ? ["[…]", ...summary, "[…]"] : ["[…]"];
    return { lines: [...head, ...gap, ...tail], truncated: true };
  }
}

const encoder = new TextEncoder();
const scratch = new Uint8Array(2 ** 18);

function byteLength(text: string): number {
  let bytes = 0;
  for (let at = 0; at < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(at), scratch);
    at += read;
    bytes += written;
  }
  return bytes;
}
