/** A stretch of dualring's lines in a file of the user's, between two comments. */
import { sealOf } from "../gates/template.ts";

export type Comment = readonly [open: string, close: string];

export const HASH: Comment = ["# ", ""];
export const MARKUP: Comment = ["<!-- ", " -->"];

const BLOCK =
  /(?<=^|\n|^\ufeff)(?:# |<!-- )dualring begin (?<seal>[0-9a-f]{8})\b.*\r?\n(?<body>[^]*?)(?<=\n)(?:# |<!-- )dualring end\b.*(?:\r?\n|$)/;

export const lineEndOf = (text: string): string => /\r?\n/.exec(text)?.[0] ?? "\n";

export interface Block {
  from: number;
  to: number;
  body: string;
  edited: boolean;
}

export function blockIn(text: string | undefined): Block | undefined {
  const found = BLOCK.exec(text ?? "");
  if (!found) return;
  const { seal, body = "" } = found.groups ?? {};
  const { index: from } = found;
  return { from, to: from + found[0].length, body, edited: seal !== sealOf(body) };
}

/** The text with the block at its end, or in place of an older one that nobody has edited. */
export function withBlock(text: string | undefined, body: string, [open, close]: Comment): string {
  const eol = lineEndOf(text ?? "");
  const block = `${open}dualring begin ${
    sealOf(body)
  }${close}\n${body}${open}dualring end${close}\n`
    .replaceAll("\n", eol);
  if (text === undefined) return block;
  const old = blockIn(text);
  if (!old) return text + eol + block;
  if (old.edited || sealOf(old.body) === sealOf(body)) return text;
  return text.slice(0, old.from) + block + text.slice(old.to);
}

/** The text as it was before its block; `undefined` if the block made the file. */
export function withoutBlock(text: string | undefined): string | undefined {
  const block = blockIn(text);
  if (text === undefined || !block || block.edited) return text;
  const [before, after] = [text.slice(0, block.from), text.slice(block.to)];
  if (!before && !after) return undefined;
  const original = before.replace(/\r?\n$/, "");
  return (after && /[^\n\ufeff]$/.test(original) ? before : original) + after;
}
