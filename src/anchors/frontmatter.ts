/** A text as lines, the same whatever its line ends and with or without a BOM. */
export const rowsOf = (text: string): string[] => text.replace(/^\ufeff/, "").split(/\r\n?|\n/);

/** The rows between the two `---` lines: `from` is the first, and `to` is one past the last. */
export interface Span {
  from: number;
  to: number;
  closed: boolean;
}

export function frontmatterOf(rows: readonly string[]): Span | undefined {
  const open = rows.findIndex((row) => row.trim());
  if (rows[open]?.trim() !== "---") return undefined;
  const close = rows.findIndex((row, at) => at > open && /^(---|\.\.\.)$/.test(row.trim()));
  return { from: open + 1, to: close < 0 ? rows.length : close, closed: close >= 0 };
}

const indentOf = (row: string) => row.length - row.trimStart().length;

/** Where a top-level key is set. A slip elsewhere in the YAML must not hide it. */
export function rowsWithKey(rows: readonly string[], key: string): number[] {
  const { from = 0, to = 0 } = frontmatterOf(rows) ?? {};
  const block = rows.slice(from, to);
  const top = indentOf(block.find((row) => /^\s*[^\s#]/.test(row)) ?? "");
  const sets = new RegExp(`^["']?${key}["']?\\s*:`, "i");
  return block.flatMap((row, at) => indentOf(row) <= top && sets.test(row.trim()) ? from + at : []);
}

export function saysFrozen(text: string): boolean {
  const rows = rowsOf(text);
  return rowsWithKey(rows, "status").some((at) =>
    /^[^:]*:\s*(["']\s*)?frozen(?![\w-])/i.test(rows[at] ?? "")
  );
}

/** Changes a text's lines and keeps its BOM and its line ends. */
export function editRows(text: string, edit: (rows: string[]) => void): string {
  const rows = rowsOf(text);
  edit(rows);
  return (text.startsWith("\ufeff") ? "\ufeff" : "") +
    rows.join(text.includes("\r\n") ? "\r\n" : "\n");
}

/** Sets keys in the frontmatter, if there is any, and leaves every other line as it is. */
export const withFields = (text: string, fields: Record<string, string>): string =>
  editRows(text, (rows) => {
    for (const [key, value] of Object.entries(fields)) {
      const span = frontmatterOf(rows);
      if (!span) return;
      const indent = " ".repeat(indentOf(rows[span.from] ?? ""));
      const row = `${indent}${key}: ${/^[\w.-]+$/.test(value) ? value : JSON.stringify(value)}`;
      const found = rowsWithKey(rows, key);
      for (const at of found) rows[at] = row;
      if (found.length === 0) rows.splice(span.to, 0, row);
    }
  });
