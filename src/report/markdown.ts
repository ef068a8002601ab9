import { lines } from "../system/text.ts";
import { outline } from "./outline.ts";
import { type Item, type Page, piecesOf, type Section } from "./page.ts";
import type { Report, Tone } from "./schema.ts";

/** GitHub refuses a pull request's body or a comment of more than 65,536 characters. */
export const LONGEST_MARKDOWN = 60_000;
const MOST_ITEMS = [20, 8, 3, 1, 0];
const MARKS: Record<Tone, string> = { good: "✅", bad: "❌", warn: "⚠️", plain: "▫️" };

/** Letters and digits, and the punctuation of prose where it can mean nothing else. */
const PROSE = /^[("']*[^!-/:-@[-`{-~]+(?:[-',/][^!-/:-@[-`{-~]+)*[)"'.,;:!?]*$/;
/** Words that GitHub makes into links although they hold no markup. */
const LINKED = /\bwww\.|\bgh-\d|\b[0-9a-f]{7,40}\b/i;
const HARMLESS = /^\(?\d+(?:[.:]\d+)+[),.]?$/;

const fenceFor = (text: string, least: number) =>
  "`".repeat(
    (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least),
  );

function code(text: string): string {
  const [fence, space] = [fenceFor(text, 1), text.includes("`") ? " " : ""];
  return `${fence}${space}${text}${space}${fence}`;
}

/**
 * One line as text. A backslash does not stop a mention, an issue link or an emoji, since GitHub
 * looks for those after parsing. A code span stops all, so each word that is not prose gets one.
 */
function prose(text: string): string {
  return text.split(" ").filter(Boolean).map((word, at) => {
    const opensList = at === 0 && /^\d+[.)]$/.test(word);
    const isPlain = (PROSE.test(word) || HARMLESS.test(word)) && !LINKED.test(word) && !opensList;
    if (isPlain) return word;
    return /.[.,;]$/.test(word) ? code(word.slice(0, -1)) + word.slice(-1) : code(word);
  }).join(" ");
}

const withCommands = (sentence: string): string =>
  piecesOf(sentence).map((piece, at) => {
    if (at % 2) return ` ${code(piece)}`;
    const [, stop = "", rest = ""] = /^([.,;](?= |$))?(.*)$/.exec(piece) ?? [];
    return `${stop} ${prose(rest)}`.trimEnd();
  }).join("").trim();

function item({ tone, label, code: name, text, block, notes = [], children = [] }: Item): string[] {
  const head = [MARKS[tone], label && `**${prose(label)}**`, name && code(name), prose(text ?? "")];
  const fence = fenceFor(block ?? "", 3);
  const inside = [
    ...block ? [fence, ...lines(block), fence] : [],
    ...notes.map((note) => `- ${prose(note)}`),
    ...children.flatMap(item),
  ];
  return [`- ${head.filter(Boolean).join(" ")}`, ...inside.map((row) => `  ${row}`)];
}

function section({ title, count, items, folded }: Section): string {
  const [heading, list] = [`${prose(title)} (${count})`, items.flatMap(item).join("\n")];
  return folded
    ? `<details><summary>${heading}</summary>\n\n${list}\n\n</details>`
    : `### ${heading}\n\n${list}`;
}

const render = (page: Page): string =>
  [
    `## ${MARKS[page.tone]} ${page.headline}: ${code(page.title)}`,
    ...page.lead.map(prose),
    withCommands(page.next),
    page.rings.flatMap(item).join("\n"),
    page.facts.map(([name, value]) => `**${name}:** ${prose(value)}`).join("\\\n"),
    ...page.sections.map(section),
    `_${page.footer}_\n`,
  ].filter(Boolean).join("\n\n");

/** A report for a pull request. Its lists shrink until it fits in one. */
export function asMarkdown(report: Report): string {
  let text = "";
  for (const most of MOST_ITEMS) {
    text = render(outline(report, most));
    if (text.length <= LONGEST_MARKDOWN) break;
  }
  return text;
}
