import { badInput } from "../../system/errors.ts";

export const MAX_CHECK_CHARACTERS = 2 ** 20;
const MAX_ITEM_CHARACTERS = 10_000;
const GRAMMAR = 'write each item on one line, as: - RUN: `command` -> exit:0 match:"text"';

export interface RunItem {
  line: number;
  section: string;
  command: string;
  exit: number;
  /** Each must occur in stdout, literally. */
  matches: string[];
}

export interface Check {
  items: RunItem[];
  /** The first `Executor:` line. It is copied to the evidence and selects nothing. */
  executor: string | undefined;
  /** What `Depends:` lines name: more files to freeze. */
  depends: string[];
}

/** Bullets, numbers, quotes, emphasis and check boxes: whatever can stand before the first word. */
const LEAD = /^[^\p{L}`]*(?:(?:x\]|[a-z][.)]\s)[^\p{L}`]*)?/iu;
const KEYWORD = /^run[*_]*\s*[:：][*_]*\s*/i;
const EXPECTED_EXIT =
  /^\s*(?:-+>|[–—=]>|-&gt;|[→⇒⟶➔➜])\s*exit(?:[ _]code)?\s*(?:[:=]\s*)?(\d+)(?=$|[\s,;)|]|\.(?!\d)|match)/i;
const MATCH = /^[\s,;]*(?:and\s+)?match\s*[:=]\s*/i;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "`": "`", "“": "”", "‘": "’" };
/** In what follows the expectations: one that would otherwise be taken for prose. */
const STRAY_EXPECTATION =
  /match(?:es)?\s*[:="“]|\b(?:exit|run)\s*[:=]|^[\s,;]*(?:(?:or|\|)?\s*\d+\s*(?:$|[,;|]|or\b|match)|[\w!-]+\s*[:=]\s*["'“`])/i;
/** The same, where it comes first: `match x`, or a second text with no keyword. */
const BARE_EXPECTATION = /^[\s,;]*(?:(?:and|or)\s+)?(?:match(?:es)?\b|["'“‘])/i;
/** With its code spans emptied: a command and a status, whatever stands between them. */
const LOOSE_ITEM = /^run[^\p{L}`]*``.*\bexit(?:[ _]code)?[\s:=]*\d/iu;
const CODE_SPAN = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g;
const LOOKS_LIKE_ITEM = /(?:[-–—=]>|[→⇒])\s*exit\s*(?:[:=]\s*)?\d|\bRUN:?\s*`/;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}(?!.*`)|~{3,})(.*)$/;

/** Reads what follows `RUN:`. A string is the reason that it cannot be read. */
function readItem(text: string): Omit<RunItem, "line" | "section"> | string {
  const ticks = text.match(/^`+/)?.[0];
  if (!ticks) return "RUN command is not in backticks";
  const close = new RegExp(`(?<!\`)${ticks}(?!\`)`).exec(text.slice(ticks.length));
  if (!close) return "RUN command is empty or not closed on its line";
  const command = text.slice(ticks.length, ticks.length + close.index).trim();
  if (!command) return "RUN command is empty";
  let rest = text.slice(close.index + 2 * ticks.length);
  const exit = EXPECTED_EXIT.exec(rest);
  if (!exit) return "missing RUN expectation";
  if (Number(exit[1]) > 255) return "RUN exit status is over 255";
  rest = rest.slice(exit[0].length);

  const matches: string[] = [];
  for (let match; (match = MATCH.exec(rest));) {
    rest = rest.slice(match[0].length);
    const closer = CLOSERS[rest.charAt(0)];
    const end = closer ? rest.indexOf(closer, 1) : -1;
    if (end < 2 || /^[^\s,;.)|]/.test(rest.slice(end + 1))) {
      return "malformed RUN match expectation";
    }
    matches.push(rest.slice(1, end));
    rest = rest.slice(end + 1);
  }
  if (STRAY_EXPECTATION.test(rest) || BARE_EXPECTATION.test(rest)) {
    return "unreadable RUN expectation";
  }
  return { command, exit: Number(exit[1]), matches };
}

/** Reads a check file. What looks like an item is read as meant or refused, never skipped. */
export function parseCheck(text: string, file: string): Check {
  if (text.length > MAX_CHECK_CHARACTERS) throw badInput(`${file} is over 1 MB`, "split it");
  if (text.includes("\0")) throw badInput(`${file} is not UTF-8 text`, "save it as UTF-8");
  const check: Check = { items: [], executor: undefined, depends: [] };
  let section = "(root)";
  let fence: { marks: string; line: number } | undefined;
  let commented = false;

  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    const line = index + 1;
    const fault = (what: string, fix = GRAMMAR) => badInput(`${what} ${file}:${line}`, fix);
    if (row.length > MAX_ITEM_CHARACTERS) {
      throw fault(`line over ${MAX_ITEM_CHARACTERS} characters`, "move the command to a script");
    }
    const [, marks, info] = FENCE.exec(row) ?? [];
    if (fence) {
      if (marks?.startsWith(fence.marks) && !info?.trim()) fence = undefined;
      continue;
    }
    if (marks) {
      fence = { marks, line };
      continue;
    }
    commented ||= row.trimStart().startsWith("<!--");
    const words = row.replace(LEAD, "").trimEnd();
    if (KEYWORD.test(words)) {
      if (commented) throw fault("RUN item inside a comment", "delete it, or put it in a fence");
      const item = readItem(words.replace(KEYWORD, ""));
      if (typeof item === "string") throw fault(item);
      check.items.push({ line, section, ...item });
    } else if (
      LOOKS_LIKE_ITEM.test(row.replace(CODE_SPAN, "``")) ||
      LOOSE_ITEM.test(words.replace(CODE_SPAN, "``"))
    ) {
      throw fault("text that looks like a RUN item");
    } else if (/^(?:and )?(?:match[\s:=]+["'“‘`]|exit\s*[:=]\s*\d)/i.test(words)) {
      throw fault("expectation apart from its RUN item");
    } else if (/^ {0,3}##\s/.test(row)) section = row.trim().slice(2).trim();
    const [, label, value = ""] = /^(executor|depends)[*_]*:[*_]*(.*)/i.exec(words) ?? [];
    if (label?.toLowerCase() === "executor") check.executor ??= value.trim();
    else if (label) check.depends.push(...value.split(/[,`]/).map((p) => p.trim()).filter(Boolean));
    commented &&= !row.includes("-->");
  }
  if (fence) throw badInput(`code fence is never closed ${file}:${fence.line}`, "close it");
  if (check.items.length === 0) throw badInput(`no RUN items in ${file}`, GRAMMAR);
  return check;
}

export const describeExpectation = ({ exit, matches }: RunItem): string =>
  [`exit:${exit}`, ...matches.map((text) => `match:"${text}"`)].join(" ");
