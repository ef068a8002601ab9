import { readFields } from "./fields.ts";
import { rowsOf, saysFrozen } from "./frontmatter.ts";
import { inMapping, itemOf, type Mapped, mappedBy } from "./mapping.ts";
import { outline, type Row } from "./outline.ts";
import { type Problem, refuseOversized, throwIfFatal } from "./problems.ts";

export const MAX_BLUEPRINT_LENGTH = 500_000;

export interface Item {
  /** Such as `UC-1`, `AC-2` or `NFR-3`. */
  id: string;
  text: string;
  line: number;
}

export interface Criterion extends Item {
  /** The public boundary at which it is tested, with any note on what that detects. */
  seam: string | undefined;
}

export interface Blueprint {
  /** As written; `v1` if it names none. */
  version: string;
  task: string | undefined;
  frozen: boolean;
  /** The DESIGN.md that it is anchored to. */
  visualRef: string | undefined;
  useCases: Item[];
  criteria: Criterion[];
  nfrs: Item[];
  /** The least line coverage, in percent, that the NFRs ask for. */
  coverageFloor: number | undefined;
  mapping: Mapped[];
}

export const SECTIONS = {
  UC: /use[-\s]?cases?/i,
  AC: /acceptance/i,
  NFR: /non[-\s]?functional|\bNFRs?\b/i,
};

export interface Reading {
  blueprint: Blueprint;
  /** Only what makes it unusable. */
  problems: Problem[];
  /** The lines of text that belong to no item and no pair. */
  loose: Row[];
}

/** Every item with its continuation lines: those that are indented, or follow without a break. */
function itemsIn(rows: readonly Row[]) {
  const items: (Item & { section: string })[] = [];
  const loose: Row[] = [];
  let open: { item: Item; indent: number; heading: boolean } | undefined;
  let afterBlank = false;
  for (const row of rows) {
    const text = row.text.trim();
    const indent = row.text.search(/\S/);
    const begun = row.role === "hidden" || inMapping(row) ? undefined : itemOf(text);
    if (!text || row.role === "hidden") afterBlank = true;
    else if (begun && (/^([-*+•–|#]|\d)/.test(text) || /^[:(]/.test(begun.rest))) {
      const said = begun.rest.replace(/^(?:[:.|—–)]|-(?!>))?[*_]{0,2}\s*/, "");
      const item = { id: begun.id, text: said, line: row.line, section: row.section };
      items.push(item);
      open = { item, indent, heading: row.role !== "text" };
      afterBlank = false;
    } else if (row.role !== "text" || /^([-*_=]\s*){3,}$/.test(text)) open = undefined;
    else if (
      open &&
      (open.heading || indent > open.indent || !(afterBlank || /^([-*+•]|\d+[.)])\s/.test(text)))
    ) open.item.text += ` ${text.replace(/^[-*+•]\s+/, "")}`;
    else {
      open = undefined;
      if (!mappedBy(row)) loose.push(row);
    }
  }
  return { items, loose };
}

function withSeam(item: Item): Criterion {
  const found = /[*_]{0,2}\bseam[*_]{0,2}\s?:[*_]{0,2}/i.exec(item.text);
  if (!found) return { ...item, seam: undefined };
  return {
    ...item,
    text: item.text.slice(0, found.index).trimEnd().replace(/(—|–|--?|;|,)$/, "").trimEnd(),
    seam: item.text.slice(found.index + found[0].length).trim() || undefined,
  };
}

const COMPARATOR = String.raw`(?:>=?|≥|\b(?:min(?:imum)?|at least|floor|target|exceeds?)\b)`;
const NUMBER = String.raw`(\d{1,3}(?:[.,]\d{1,2})?)(?!\d|[.,]\d)`;
const FLOORS = [
  String.raw`coverage\b\D{0,60}?${COMPARATOR}\D{0,12}?${NUMBER}(?!\s?(?:ms|s|seconds?|tests?)\b)`,
  String.raw`${COMPARATOR}\D{0,30}?coverage\D{0,12}?${NUMBER}\s?%`,
  String.raw`${COMPARATOR}\D{0,12}?${NUMBER}\s?%\D{0,30}?coverage`,
].map((source) => new RegExp(source, "i"));

/** The largest floor on line coverage. Floors for branches, functions and methods are not one. */
export function coverageFloorOf(texts: readonly string[]): number | undefined {
  const floors = texts.flatMap((text) => text.split(/;|[,.]\s|[()]|(?<=[%\d])\sand\s/))
    .filter((part) =>
      /\b(line|statement)/i.test(part) || !/\b(branch|function(?!al)|method)/i.test(part)
    )
    .flatMap((part) => FLOORS.flatMap((floor) => floor.exec(part)?.[1] ?? []))
    .map((number) => Number(number.replace(",", "."))).filter((floor) => floor <= 100);
  return floors.length > 0 ? floors.reduce((a, b) => Math.max(a, b)) : undefined;
}

/** Reads as much as can be read. Throws only for a file past the size limit. */
export function readBlueprint(text: string, file: string): Reading {
  refuseOversized(text, file, MAX_BLUEPRINT_LENGTH);
  const texts = rowsOf(text);
  const fields = readFields(texts);
  const problems = [...fields.problems];
  const { rows } = outline(texts);
  const { items, loose } = itemsIn(rows);

  const ofKind = (kind: keyof typeof SECTIONS): Item[] => {
    const all = items.filter(({ id }) => id.startsWith(kind));
    const { home = [], away = [] } = Object.groupBy(
      all,
      ({ section }) => SECTIONS[kind].test(section) ? "home" : "away",
    );
    const found = new Map<string, Item>();
    for (const [at, { id, text, line }] of [...home, ...away].entries()) {
      const first = found.get(id);
      if (!first) found.set(id, { id, text: text.trim(), line });
      // Outside its own section, a known id is a remark on that item.
      else if (at < home.length) {
        const message = `${id} is already defined on line ${first.line}`;
        problems.push({ level: "fatal", line, message, fix: "give each item its own number" });
      }
    }
    return [...found.values()].sort((a, b) => a.line - b.line);
  };
  const [useCases, criteria, nfrs] = [ofKind("UC"), ofKind("AC").map(withSeam), ofKind("NFR")];
  if (criteria.length === 0) {
    problems.push({
      level: "fatal",
      line: rows.find((row) => SECTIONS.AC.test(row.section))?.line ?? 1,
      message: "no acceptance criteria",
      fix: "under `## Acceptance Criteria (BDD)`, add `- AC-1: Given … When … Then …`",
    });
  }
  const unnumbered = loose.filter((row) => SECTIONS.NFR.test(row.section));
  const blueprint: Blueprint = {
    version: fields.text("blueprint_version") ?? "v1",
    task: fields.text("task"),
    frozen: saysFrozen(text),
    visualRef: fields.text("visual_ref"),
    useCases,
    criteria,
    nfrs,
    coverageFloor: coverageFloorOf([...nfrs, ...unnumbered].map(({ text }) => text)),
    mapping: rows.flatMap((row) => mappedBy(row) ?? []),
  };
  return { blueprint, problems, loose };
}

/** Throws `badInput`, with the file and line, only for a blueprint that cannot be used. */
export function parseBlueprint(text: string, file: string): Blueprint {
  const { blueprint, problems } = readBlueprint(text, file);
  throwIfFatal(file, problems);
  return blueprint;
}
