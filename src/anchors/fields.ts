import { parseDocument } from "yaml";
import { frontmatterOf } from "./frontmatter.ts";
import type { Problem } from "./problems.ts";

export interface Fields {
  /** A key's value as it was written, whatever the key's letter case; undefined if empty. */
  text(key: string): string | undefined;
  problems: Problem[];
}

/** Reads a document's YAML frontmatter. */
export function readFields(rows: readonly string[]): Fields {
  const values = new Map<string, unknown>();
  const text = (key: string) => {
    const value = values.get(key);
    return typeof value === "string" && !/^(~|null|)$/.test(value.trim())
      ? value.trim()
      : undefined;
  };
  const failed = (line: number, message: string, fix: string): Fields => ({
    text,
    problems: [{ level: "fatal", line, message, fix }],
  });

  const span = frontmatterOf(rows);
  if (rows[0]?.includes("\0")) return failed(1, "not UTF-8 text", "save it as UTF-8");
  if (rows.every((row) => !row.trim())) return failed(1, "the file is empty", "write it");
  if (!span) return failed(1, "no frontmatter", "begin with `---`, `status: draft` and `---`");
  if (!span.closed) return failed(span.from, "the frontmatter never ends", "close it with `---`");
  const document = parseDocument(rows.slice(span.from, span.to).join("\n"), { schema: "failsafe" });
  const [error] = document.errors;
  if (error) {
    const line = span.from + (error.linePos?.[0].line ?? 1);
    const cause = error.message.replace(/ at line \d.*/s, "");
    return failed(line, `the frontmatter is not YAML: ${cause}`, "write one `key: value` a line");
  }
  const { items = [] } = (document.contents ?? {}) as { items?: Pair[] };
  for (const { key, value } of items) values.set(String(key?.value).toLowerCase(), value?.value);
  return { text, problems: [] };
}

type Pair = Partial<Record<"key" | "value", { value?: unknown } | null>>;
