import { badInput } from "../system/errors.ts";
import { keyOf } from "../system/hash.ts";
import { rowsOf } from "./frontmatter.ts";

const FORMAT = 1;

/** One line of a record. Every act but `freeze` is a person's, and lifts the freeze. */
export interface Act {
  act: "freeze" | "revise" | "retire" | "move";
  at: string;
  version?: string | undefined;
  /** Of a freeze: the content that it fixed, and the mapping pairs that existed. */
  digest?: string | undefined;
  pairs?: string[] | undefined;
  by?: string | undefined;
  why?: string | undefined;
  /** Of a move: the new path. */
  to?: string | undefined;
}

/** `seal` names the line and tells it from one typed by hand. It is no signature. */
export type Entry = Act & { seal: string };

export function recordLine(act: Act): string {
  const content = { format: FORMAT, ...act };
  return `${JSON.stringify({ ...content, seal: keyOf(content) })}\n`;
}

function objectIn(row: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(row) };
  } catch {
    return {};
  }
}

/** The entries that dualring wrote. Other lines, such as conflict markers, count for nothing. */
export function parseRecord(text: string | undefined, file: string): Entry[] {
  return rowsOf(text ?? "").flatMap((row, at) => {
    const { seal, ...content } = objectIn(row);
    if (seal !== keyOf(content)) return [];
    if (content.format === FORMAT) return { ...content, seal } as unknown as Entry;
    throw badInput(`${file}:${at + 1}: written by a newer dualring`, "upgrade dualring");
  });
}

export const lifts = (entry: Entry): boolean => entry.act !== "freeze";

/** The entries of `later` that `earlier` lacks. */
export function entriesSince(earlier: readonly Entry[], later: readonly Entry[]): Entry[] {
  const known = new Set(earlier.map(({ seal }) => seal));
  return later.filter(({ seal }) => !known.has(seal));
}
