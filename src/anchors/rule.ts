import { digest } from "../system/hash.ts";
import { oneLine } from "../system/text.ts";
import { rowsOf, saysFrozen } from "./frontmatter.ts";
import { anchorKind, recordOf } from "./kinds.ts";
import { splitMapping } from "./mapping.ts";
import { entriesSince, type Entry, lifts } from "./record.ts";

/** An anchor at one moment: its text, unless it is missing, and its record. */
export interface Anchor {
  path: string;
  text: string | undefined;
  record: Entry[];
}

export interface Breach {
  line: number;
  /** Follows the file's name in a sentence. */
  what: string;
}

function lastFreeze({ record }: Anchor): Entry | undefined {
  const last = record.at(-1);
  return last && !lifts(last) ? last : undefined;
}

export const isFrozen = (anchor: Anchor): boolean =>
  lastFreeze(anchor) !== undefined || saysFrozen(anchor.text ?? "");

/** What a freeze fixes, line by line, and the mapping pairs. Line ends and a BOM are neither. */
function partsOf(path: string, text: string) {
  const { fixed, pairs } = (anchorKind(path) ?? "blueprint") === "blueprint"
    ? splitMapping(text)
    : { fixed: rowsOf(text).map((text, at) => ({ text, line: at + 1, section: "" })), pairs: [] };
  while (fixed.at(-1)?.text.trim() === "") fixed.pop();
  // With its section, so that a new mapping heading cannot take criteria out of theirs.
  const keys = fixed.map(({ section, text }, at) =>
    section === fixed[at - 1]?.section ? text : `${section}\0${text}`
  );
  return { fixed, keys, pairs };
}

/** What a record keeps of a text, to know it again. */
export function pinOf(path: string, text: string): { digest: string; pairs: string[] } {
  const { keys, pairs } = partsOf(path, text);
  return { digest: `sha256:${digest(keys.join("\n"))}`, pairs };
}

function lostPair(before: readonly string[], after: readonly string[]): Breach | undefined {
  const kept = new Set(after);
  const lost = before.find((pair) => !kept.has(pair));
  return lost ? { line: 0, what: `lost the mapping line "${oneLine(lost, 120)}"` } : undefined;
}

const GONE: Breach = { line: 0, what: "was deleted or moved" };

/** How a text departs from what its own record says was frozen. */
export function breachOfRecord(anchor: Anchor): Breach | undefined {
  const freeze = lastFreeze(anchor);
  if (!freeze) return undefined;
  if (anchor.text === undefined) return GONE;
  const pin = pinOf(anchor.path, anchor.text);
  if (pin.digest !== freeze.digest) return { line: 0, what: "was changed" };
  return lostPair(freeze.pairs ?? [], pin.pairs);
}

function breachOfText(path: string, before: string, after: string | undefined): Breach | undefined {
  if (after === undefined) return GONE;
  if (after === before) return undefined;
  const [was, is] = [partsOf(path, before), partsOf(path, after)];
  let at = 0;
  while (at < was.keys.length && was.keys[at] === is.keys[at]) at++;
  if (at === was.keys.length && at === is.keys.length) return lostPair(was.pairs, is.pairs);
  return { line: (is.fixed[at] ?? is.fixed.at(-1))?.line ?? 1, what: "was changed" };
}

/** The rule: what is wrong with `later` as a successor of the frozen `earlier`, if anything. */
export function breachOf(earlier: Anchor | undefined, later: Anchor): Breach | undefined {
  if (!earlier) return breachOfRecord(later);
  const added = entriesSince(earlier.record, later.record);
  if (added.some(lifts)) return breachOfRecord(later);
  const changed = earlier.text === undefined
    ? undefined
    : breachOfText(later.path, earlier.text, later.text);
  if (entriesSince(later.record, earlier.record).length > 0) {
    return changed ?? { line: 0, what: `lost entries of its record, ${recordOf(later.path)}` };
  }
  // Going back to what the record says repairs a breach that `earlier` already had.
  const repaired = added.length === 0 && breachOfRecord(earlier) && !breachOfRecord(later);
  if (repaired) return undefined;
  return changed ?? (added.length > 0 ? breachOfRecord(later) : undefined);
}

/** Of the forms that a file has had, oldest first, the latest frozen one that kept the rule. */
export function frozenForm<Form extends Anchor>(forms: readonly Form[]): Form | undefined {
  let standing: Form | undefined;
  for (const form of forms) if (isFrozen(form) && !breachOf(standing, form)) standing = form;
  return standing;
}
