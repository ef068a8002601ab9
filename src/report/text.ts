import { lines } from "../system/text.ts";
import { outline } from "./outline.ts";
import { type Item, MARKS } from "./page.ts";
import type { Report, Tone } from "./schema.ts";

const MOST_ITEMS = 10;
const STYLES = { good: 32, bad: 31, warn: 33, plain: 2, strong: 1 };

export interface Terminal {
  colour: boolean;
  /** Lines are wrapped to this width. */
  columns: number;
}

function wrap(text: string, width: number): string[] {
  const rows: string[] = [];
  for (const word of text.split(" ")) {
    const last = rows.at(-1);
    if (last !== undefined && last.length + word.length < width) {
      rows[rows.length - 1] += ` ${word}`;
    } else rows.push(word);
  }
  return rows;
}

/** A report for a terminal. Others' text is always indented, so it cannot pass for a heading. */
export function asText(report: Report, { colour, columns }: Terminal): string {
  const page = outline(report, MOST_ITEMS);
  const paint = (style: Tone | "strong", text: string) =>
    colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  const hanging = (first: string, indent: number, text: string) =>
    wrap(text, columns - indent).map((row, at) => (at ? " ".repeat(indent) : first) + row);

  const item = (one: Item, depth = 2): string[] => {
    const [margin, inside] = [" ".repeat(depth), " ".repeat(depth + 2)];
    const head = [one.label, one.code, one.text].filter(Boolean).join("  ");
    return [
      ...hanging(`${margin}${paint(one.tone, MARKS[one.tone])} `, depth + 2, head),
      ...one.block ? lines(one.block).map((row) => `${inside}${paint("plain", "│")} ${row}`) : [],
      ...(one.notes ?? []).flatMap((note) => hanging(inside, depth + 2, note)),
      ...(one.children ?? []).flatMap((child) => item(child, depth + 2)),
    ];
  };
  return [
    [
      `${paint(page.tone, `${MARKS[page.tone]} ${page.headline}`)}: ${paint("strong", page.title)}`,
      ...[...page.lead, page.next].filter(Boolean).flatMap((text) => hanging("  ", 2, text)),
    ],
    page.rings.flatMap((ring) => item(ring)),
    page.facts.flatMap(([name, value]) =>
      hanging(`  ${paint("plain", name.padEnd(11))}`, 13, value)
    ),
    ...page.sections.map(({ title, count, items }) => [
      paint("strong", `${title} (${count})`),
      ...items.flatMap((one) => item(one)),
    ]),
    [paint("plain", page.footer)],
  ].filter((rows) => rows.length > 0).map((rows) => `${rows.join("\n")}\n`).join("\n");
}
