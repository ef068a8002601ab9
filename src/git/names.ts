import { decode, encode } from "../system/files.ts";

/**
 * A file name is bytes to git and text to us. In a name that is not UTF-8, each byte over 127 stands
 * as a private-use character, so the name stays distinct and goes back to git exactly.
 */
const FIRST = 0xf0000;
const STAND_IN = /[\u{f0080}-\u{f00ff}]/u;
const DOUBTFUL = /[\ufffd\u{f0080}-\u{f00ff}]/u;

const strict = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Whether only git can reach the file: Deno's file calls and a tool's argv take text alone. */
export const isByteName = (path: string): boolean => STAND_IN.test(path);

function decodeField(bytes: Uint8Array): string {
  try {
    const text = strict.decode(bytes);
    if (!isByteName(text)) return text;
  } catch {
    // It is spelled out byte by byte.
  }
  return Array.from(bytes, (byte) => String.fromCodePoint(byte < 128 ? byte : FIRST + byte))
    .join("");
}

/** The output of a git command with `-z`. */
export function decodeNames(bytes: Uint8Array): string {
  const text = decode(bytes);
  if (!DOUBTFUL.test(text) && bytes[0] !== 0xef) return text;
  const fields = [];
  for (let start = 0, end; start <= bytes.length; start = end + 1) {
    end = bytes.indexOf(0, start);
    if (end < 0) end = bytes.length;
    fields.push(decodeField(bytes.subarray(start, end)));
  }
  return fields.join("\0");
}

/** The input of a git command that reads names. */
export function encodeNames(text: string): Uint8Array {
  if (!isByteName(text)) return encode(text);
  const bytesOf = (letter: string) =>
    isByteName(letter) ? [(letter.codePointAt(0) ?? FIRST) - FIRST] : [...encode(letter)];
  return Uint8Array.from([...text].flatMap(bytesOf));
}
