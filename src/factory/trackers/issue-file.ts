import { frontmatterOf, rowsOf } from "../../anchors/frontmatter.ts";
import { badInput } from "../../system/errors.ts";
import { oneLine, printable } from "../../system/text.ts";
import type { Issue, NewIssue, Update } from "./tracker.ts";

export interface IssueFile extends Omit<Issue, "author" | "blockedBy"> {
  parent: number | undefined;
  blockedBy: number[];
  comments: string[];
}

export interface Field {
  value: string;
  line: number;
}

const COMMENTS = /^##\s+comments\s*$/i;

/** Front matter as `key: value` lines. It is not YAML: a title may hold a colon or a `#`. */
export function readFront(text: string, file: string) {
  if (text.includes("\0")) throw badInput(`${file} is not UTF-8 text`, "save it as UTF-8");
  const rows = rowsOf(text.replace(/\r(?!\n)/g, "\n"));
  const span = frontmatterOf(rows);
  if (span && !span.closed) throw badInput(`${file}:${span.from}: the front matter never ends`);
  const fields = new Map<string, Field>();
  let last: Field | undefined;
  for (let at = span?.from ?? 0; at < (span?.to ?? 0); at++) {
    const row = rows[at]?.trim() ?? "";
    const [, name, value = ""] = /^([\w -]+):(.*)$/.exec(row) ?? [];
    const key = name?.trim().toLowerCase().replace(/[ _]/g, "-");
    if (last && /^[-*+]\s/.test(row)) last.value += `,${row.slice(1)}`;
    else if (key && !fields.has(key)) fields.set(key, last = { value: value.trim(), line: at + 1 });
    else if (row && !row.startsWith("#")) {
      const problem = key ? `${key} is set twice` : "not a `key: value` line";
      throw badInput(`${file}:${at + 1}: ${problem}`, "write one `key: value` a line");
    }
  }
  return { rows, fields, bodyAt: span ? span.to + 1 : 0 };
}

export const unquoted = (value: string): string => value.replace(/^(["'])(.*)\1$/, "$2");

export function parseIssueFile(text: string, file: string): IssueFile {
  const { rows, fields, bodyAt } = readFront(text, file);
  const fault = (key: string, wanted: string) => {
    const { line = 1, value } = fields.get(key) ?? {};
    const found = value === undefined ? "is missing" : `is "${oneLine(value, 60)}"`;
    return badInput(`${file}:${line}: ${key} ${found}`, `set ${key} to ${wanted}`);
  };
  const valueOf = (key: string) =>
    unquoted(fields.get(key)?.value.replace(/\s#\s.*/, "").trim() ?? "");
  const numbers = (key: string, wanted: string, most = Infinity) => {
    const words = valueOf(key).split(/[\s,;[\]#]+/).filter((word) => !/^(none|)$/i.test(word));
    const valid = words.length <= most && words.every((word) => /^\d{1,9}$/.test(word));
    if (!valid || !fields.has(key)) throw fault(key, wanted);
    return words.map(Number);
  };
  const [number] = numbers("issue", "its number", 1);
  const state = valueOf("state").toUpperCase();
  if (!number) throw fault("issue", "its number");
  if (state !== "OPEN" && state !== "CLOSED") throw fault("state", "OPEN or CLOSED");
  const heading = rows.findLastIndex((row) => COMMENTS.test(row));
  const end = heading < bodyAt ? rows.length : heading;
  return {
    number,
    title: unquoted(fields.get("title")?.value ?? ""),
    state,
    parent: numbers("parent", "a number or none", 1)[0],
    blockedBy: numbers("blocked-by", "numbers with commas between them, or none"),
    body: rows.slice(bodyAt, end).join("\n").trim(),
    comments: rows.slice(end + 1).join("\n").split(/^[-*+] /m).map((one) => one.trim())
      .filter(Boolean),
  };
}

export function renderIssueFile(issue: Omit<NewIssue, "slug"> & Omit<IssueFile, "blockedBy">) {
  return [
    "---",
    `issue: ${issue.number}`,
    `title: ${oneLine(issue.title)}`,
    `state: ${issue.state}`,
    `parent: ${issue.parent ?? "none"}`,
    `blocked-by: ${issue.blockedBy.join(", ") || "none"}`,
    "---\n",
    `${issue.body.trim()}\n`,
    "## Comments\n",
    ...issue.comments.map((comment) => `- ${comment}`),
  ].join("\n").trimEnd() + "\n";
}

/** An issue after an update. A comment's later lines are indented, so none can start another. */
export function updated(issue: IssueFile, update: Update, at: Date): IssueFile {
  const author = update.mirrored ? "builder-mirror" : "orchestrator";
  const text = printable(update.comment ?? "").trim().replace(/\n(?=.)/g, "\n  ");
  const comment = `${at.toISOString().replace(/\.\d+/, "")} [${author}] ${text}`;
  return {
    ...issue,
    state: update.close ? "CLOSED" : issue.state,
    body: update.body ?? issue.body,
    comments: text ? [...issue.comments, comment] : issue.comments,
  };
}
