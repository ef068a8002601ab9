import { fromMarkdown } from "mdast-util-from-markdown";
import { frontmatterOf } from "./frontmatter.ts";

/** One line of a Markdown file, and where in the document it stands. */
export interface Row {
  text: string;
  line: number;
  /** The title of the H1 or H2 above it, or of the one that it is. */
  section: string;
  /** `hidden` is frontmatter, fenced code or a comment: never an item. */
  role: "title" | "subtitle" | "text" | "hidden";
}

export interface Fence {
  language: string;
  content: string;
  /** The line of the opening fence. */
  line: number;
}

/** Only blocks matter here, and without the rest the parser's time is linear. */
const UNUSED = [
  ...["attention", "autolink", "blockQuote", "characterEscape", "characterReference", "codeText"],
  ...["codeIndented", "definition", "htmlText", "labelEnd", "labelStartImage", "labelStartLink"],
  ...["list", "setextUnderline"],
];
const BULLET = /^\s*([-*+]|\d+[.)])\s/;

/** A title in the underlined style, on which the parser would spend quadratic time. */
function isUnderlined(rows: readonly Row[], at: number): boolean {
  const [above, row, below] = [rows[at - 1], rows[at], rows[at + 1]];
  return row?.role === "text" && /^\s*[^\s=-]/.test(row.text) && !BULLET.test(row.text) &&
    (above?.role !== "text" || !above.text.trim()) && /^(=+|--+)$/.test(below?.text.trim() ?? "");
}

export function outline(texts: readonly string[]): { rows: Row[]; fences: Fence[] } {
  const span = frontmatterOf(texts);
  const body = span?.closed ? span.to + 1 : 0;
  const rows = texts.map((text, at): Row => (
    { text, line: at + 1, section: "", role: at < body ? "hidden" : "text" }
  ));
  const source = texts.map((text, at) => at < body ? "" : text).join("\n");
  const blocks = fromMarkdown(source, { extensions: [{ disable: { null: UNUSED } }] })
    .children;
  const fences: Fence[] = [];
  for (const block of blocks) {
    const { start = { line: 1 }, end = start } = block.position ?? {};
    const own = rows.slice(start.line - 1, end.line);
    let role: Row["role"] = "text";
    if (block.type === "code") {
      role = "hidden";
      fences.push({ language: block.lang ?? "", content: block.value, line: start.line });
    } else if (block.type === "html" && block.value.trimStart().startsWith("<!--")) role = "hidden";
    else if (block.type === "heading") role = block.depth <= 2 ? "title" : "subtitle";
    for (const row of own) row.role = role;
  }
  let section = "";
  for (const [at, row] of rows.entries()) {
    if (isUnderlined(rows, at)) row.role = "title";
    if (row.role === "title") section = row.text.replace(/^[\s#]+/, "").trim();
    row.section = section;
  }
  return { rows, fences };
}
