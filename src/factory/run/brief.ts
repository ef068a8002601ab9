import { outline } from "../../anchors/outline.ts";
import { badInput } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { readFront, unquoted } from "../trackers/issue-file.ts";

/** GitHub takes 65,536 characters, and publishing adds a few lines. */
const MAX_BODY_CHARACTERS = 60_000;

/** What an issue's text tells the factory. The rest of it is for the builder. */
export interface Brief {
  title: string | undefined;
  mayTouch: string[];
  mustNotTouch: string[];
  /** The names of other issues. */
  blockedBy: string[];
  /** The dropped issues for whose dependents it stands in. */
  replaces?: string[] | undefined;
  /** Empty if it has none. */
  taskClass: string;
  /** How much longer than usual its builder may be quiet. */
  minutes: number;
  /** The text without front matter or title. */
  body: string;
}

const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const LABEL =
  /^[\s#>*_]*(may[\s_-]touch|must[\s_-]not[\s_-]touch|blocked[\s_-]by|replaces|class|duration)[\s*_]*(?:[:：][*_]*(?=\s|$)|[:：]|#*$)(.*)/i;
/** Commas part values, but not inside backticks or a glob's braces. */
const PIECE = /(?:`[^`]*`|\{[^{}]*\}|\([^()]*\)|[^,;])+/g;

const indentOf = (row: string) => row.length - row.trimStart().length;

function valuesIn(text: string, fault: (what: string) => Error): string[] {
  const listed = text.trim().replace(/^\[(.*)\]$/, "$1").replace(/\s[–—-]\s[^`]*$/, "");
  return (listed.match(PIECE) ?? []).flatMap((piece) => {
    const bare = piece.replace(/\s\([^()]*\)\.?\s*$/, "").trim();
    const spans = Array.from(bare.matchAll(/`([^`]+)`/g), ([, span = ""]) => span);
    if (spans.length > 0) return spans;
    if (/^((none|nothing|n\/a|-)\.?|)$/i.test(bare)) return [];
    if (/\s/.test(bare)) throw fault(`cannot tell the names in "${oneLine(bare, 80)}"`);
    return [unquoted(bare).replace(/(?<=\w)\.$/, "")];
  });
}

/** Reads an issue's labelled lines: inline after a colon, or as a list below the label. */
export function parseBrief(text: string, file: string): Brief {
  if (text.length > MAX_BODY_CHARACTERS) {
    throw badInput(`${file} is over ${MAX_BODY_CHARACTERS} characters`, "split the issue");
  }
  const { rows: texts, fields, bodyAt } = readFront(text, file);
  const { rows } = outline(texts);
  const found = [...fields].map(([key, field]) => ({
    key,
    line: field.line,
    parts: [field.value],
  }));
  const labelOf = (row: string) => LABEL.exec(row.replace(BULLET, ""));
  for (const [at, { text: row, line, role }] of rows.entries()) {
    const [, label, inline = ""] = role === "hidden" ? [] : labelOf(row) ?? [];
    // "Replaces: the old parser" is ordinary prose in an issue.
    if (!label || (/^replaces$/i.test(label) && label !== "REPLACES")) continue;
    const parts = inline.trim() ? [inline] : [];
    for (const { text: below, role } of rows.slice(at + 1)) {
      // A list may be loose, but one that stands apart from an inline value is another list.
      if (!below.trim() && inline.trim()) break;
      if (!below.trim()) continue;
      const sibling = BULLET.test(row) && indentOf(below) <= indentOf(row);
      const continues = BULLET.test(below) || parts.length === 0 ||
        /,\s*$/.test(parts.at(-1) ?? "");
      if (role !== "text" || labelOf(below) || sibling || !continues) break;
      parts.push(below.replace(BULLET, ""));
    }
    found.push({ key: label.toLowerCase().replace(/[\s_]/g, "-"), line, parts });
  }

  const list = (key: string) =>
    found.filter((entry) => entry.key === key).flatMap(({ line, parts }) => {
      const label = key.toUpperCase().replaceAll("-", " ");
      const fault = (what: string) =>
        badInput(`${file}:${line}: ${label}: ${what}`, "list names in backticks, or write none");
      if (parts.length === 0) throw fault("nothing follows it");
      const values = parts.flatMap((part) => valuesIn(part, fault));
      const outside = values.find((value) => /^[/~]|^[a-z]:|\\|(^|\/)\.\.(\/|$)/i.test(value));
      if (outside) throw fault(`${outside} is not a path from the repository's root`);
      return values;
    });
  const names = (key: string) => list(key).map((name) => name.replace(/\.md$/, ""));
  const first = (key: string) => found.find((entry) => entry.key === key)?.parts[0]?.trim();
  const mayTouch = list("may-touch");
  if (mayTouch.length === 0) {
    throw badInput(`${file} names no files`, "add a line such as: MAY TOUCH: `src/a.ts`, `tests/`");
  }
  const heading = rows.find((row) => row.role === "title" && /^\s*#\s/.test(row.text));
  const [, amount = "0", unit = ""] = /(\d+(?:\.\d+)?)\s*(\w?)/.exec(first("duration") ?? "") ?? [];
  return {
    title: unquoted(fields.get("title")?.value ?? "") || heading?.section,
    mayTouch,
    mustNotTouch: list("must-not-touch"),
    blockedBy: names("blocked-by"),
    ...first("replaces") !== undefined && { replaces: names("replaces") },
    taskClass: first("class")?.replaceAll("`", "") ?? "",
    minutes: Number(amount) * ({ h: 60, s: 1 / 60 }[unit.toLowerCase()] ?? 1),
    body: [
      // Front matter would not survive publishing, so its labels become lines.
      ...[...fields].filter(([key]) => LABEL.test(`${key}:`))
        .map(([key, { value }]) => `${key.toUpperCase().replaceAll("-", " ")}: ${value || "none"}`),
      ...rows.slice(bodyAt).filter((row) => row !== heading).map((row) => row.text),
    ].join("\n").trim(),
  };
}
