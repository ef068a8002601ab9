import { editRows, rowsOf } from "./frontmatter.ts";
import { outline, type Row } from "./outline.ts";

export const MAPPING_TITLE = "Acceptance-Criteria -> Test Mapping";

const LONGEST_TITLE = 200;

export interface Mapped {
  criterion: string;
  test: string;
  line: number;
}

/** An item's id at the start of a line, after any bullet, box, heading mark or emphasis. */
const ITEM =
  /^(?:[-*+•–|]\s*|\d+[.)]\s*|#+\s*)?(?:\[[ x]\]\s*)?[*_`]{0,3}(UC|AC|NFR)[-‐‑–_ ]?(\d+(?:\.\d+)*[a-z]?(?![a-z\d])|(?<=-)[a-z][a-z\d]*(?:-\d+)?)[*_`]{0,3}\s*/i;

/** The id that a line begins with, in its standard spelling, and what follows. */
export function itemOf(text: string): { id: string; rest: string } | undefined {
  const row = text.trim();
  const [all, kind = "", number] = ITEM.exec(row) ?? [];
  return all ? { id: `${kind.toUpperCase()}-${number}`, rest: row.slice(all.length) } : undefined;
}

export const inMapping = (row: Row): boolean =>
  row.section.length <= LONGEST_TITLE &&
  /^[\W\d]*(acceptance[-\s]criteri(a|on)|ACs?)\b/i.test(row.section) &&
  /\btests?[-\s]mapping/i.test(row.section);

export function mappedBy(row: Row): Mapped | undefined {
  const item = row.role === "text" && inMapping(row) ? itemOf(row.text) : undefined;
  const test = item && /^(?:--?>|=>|→)\s*(\S.*)$/.exec(item.rest)?.[1];
  if (!item || !test) return undefined;
  return { criterion: item.id, test: /^`([^`]+)`$/.exec(test)?.[1] ?? test, line: row.line };
}

export const pairOf = ({ criterion, test }: Omit<Mapped, "line">): string =>
  `${criterion} -> ${test}`;

/** A blueprint in two parts: what a freeze fixes, and the pairs, which may only grow. */
export function splitMapping(text: string): { fixed: Row[]; pairs: string[] } {
  const { rows } = outline(rowsOf(text));
  const fixed: Row[] = [];
  const pairs: string[] = [];
  let besideMapping = false;
  for (const row of rows) {
    const mapped = mappedBy(row);
    if (mapped) pairs.push(pairOf(mapped));
    if (mapped || (row.role === "title" && inMapping(row) && isPlainTitle(row))) {
      while (fixed.at(-1)?.text.trim() === "") fixed.pop();
      besideMapping = true;
    } else if (row.text.trim() || !besideMapping) {
      // Blank lines before a title go too, since a mapping section may be put there.
      while (row.role === "title" && fixed.at(-1)?.text.trim() === "") fixed.pop();
      fixed.push(row);
      besideMapping = false;
    }
  }
  return { fixed, pairs };
}

/** A heading that says more than the section's name is content like any other. */
const isPlainTitle = (row: Row) =>
  /^(acceptancecriteri(a|on)|acs?)(to)?tests?mapping(optional)?$/i
    .test(row.section.replace(/[\s\d\p{P}\p{S}]/gu, ""));

/** The blueprint with one more pair, after the last one or in a new section at the end. */
export const withPair = (text: string, pair: string): string =>
  editRows(text, (texts) => {
    const section = outline(texts).rows.filter((row) => inMapping(row) && row.text.trim());
    const last = section.findLast(mappedBy);
    const after = last ?? section.at(-1);
    if (after) return void texts.splice(after.line, 0, ...last ? [] : [""], `- ${pair}`);
    while (texts.at(-1)?.trim() === "") texts.pop();
    texts.push("", `## ${MAPPING_TITLE}`, "", `- ${pair}`, "");
  });
