import { lines } from "../../system/text.ts";
import type { Ring } from "../ring.ts";
import { type Code, shapeOf } from "./code/tokens.ts";
import { editsOf } from "./edits.ts";
import { generatedAmong } from "../exempt.ts";
import { isProduct, productCode } from "./roles.ts";

/** A file of the product, without its inline tests, and the lines of code that the change wrote. */
export interface Written {
  path: string;
  code: Code;
  before: Code;
  lines: Set<number>;
}

/** The code that the change wrote. What it only moved or laid out anew is old. */
export async function writtenCode(ring: Ring): Promise<Written[]> {
  const all = (await editsOf(ring)).filter(({ path }) => isProduct(ring, path));
  const generated = new Set(await generatedAmong(ring, all.map(({ path }) => path)));
  const edits = all.filter(({ path }) => !generated.has(path));
  const taken = new Map<string, number>();
  for (const { before, removed } of edits) {
    const rows = lines(before.text);
    for (const row of [...removed].map((line) => rows[line - 1]?.trim() ?? "")) {
      taken.set(row, (taken.get(row) ?? 0) + 1);
    }
  }
  const wasMoved = (row = "") => {
    const left = taken.get(row.trim()) ?? 0;
    taken.set(row.trim(), left - 1);
    return left > 0;
  };
  return edits.flatMap(({ path, oldPath, added, ...edit }) => {
    const [code, before] = [productCode(path, edit.after), productCode(oldPath, edit.before)];
    if (shapeOf(code.tokens) === shapeOf(before.tokens)) return [];
    const rows = lines(code.text);
    const withCode = new Set(code.tokens.filter((t) => t.kind !== "mark").map(({ line }) => line));
    const fresh = [...added].filter((line) => withCode.has(line) && !wasMoved(rows[line - 1]));
    return fresh.length > 0 ? { path, code, before, lines: new Set(fresh) } : [];
  });
}
