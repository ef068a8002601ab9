import type { Tone } from "./schema.ts";

/**
 * A report before it has a format. Every string in it is plain text that anyone may have written:
 * each format escapes all of them, so no part of the outline has to remember to.
 */
export interface Page {
  title: string;
  /** The answer to "is it done?", and the reasons. */
  tone: Tone;
  headline: string;
  lead: string[];
  /** The next step, with its commands between backticks. */
  next: string;
  /** The inner ring, then the outer; or none. */
  rings: Item[];
  facts: [name: string, value: string][];
  sections: Section[];
  footer: string;
}

export type Summary = Omit<Page, "sections" | "footer">;

export interface Section {
  title: string;
  /** How many there are, shown or not. */
  count: number;
  items: Item[];
  kind?: "timeline" | "compact";
  /** Background, which a format may keep closed. Its title must be our own words. */
  folded?: boolean;
}

export interface Item {
  tone: Tone;
  /** A word or two for its state. */
  label?: string | undefined;
  /** A path, a name or a time, in fixed width. */
  code?: string | undefined;
  text?: string | undefined;
  /** Lines whose layout matters, such as a test's output. */
  block?: string | undefined;
  notes?: string[] | undefined;
  children?: Item[] | undefined;
}

/** How a saved report ends, and how one is told from a file that must not be overwritten. */
export const SIGNATURE = "Written by dualring from its journals";

export const MARKS: Record<Tone, string> = { good: "●", bad: "✕", warn: "▲", plain: "○" };

/** The first few, described, and a last item that counts the rest. */
export function firstOf<T>(
  all: readonly T[],
  most: number,
  describe: (one: T) => Item,
  total = all.length,
): Item[] {
  const shown = all.slice(0, most).map(describe);
  const rest = total - shown.length;
  return rest > 0 ? [...shown, { tone: "plain", text: `and ${rest} more` }] : shown;
}

export const listOf = <T>(
  title: string,
  all: readonly T[],
  most: number,
  describe: (one: T) => Item,
  count = all.length,
): Section => ({ title, count, items: firstOf(all, most, describe, count) });

export const factsFrom = (
  facts: Record<string, string | false | null | undefined>,
): Page["facts"] => Object.entries(facts).filter((fact): fact is [string, string] => !!fact[1]);

/** A sentence in pieces, of which every second one is a command. */
export const piecesOf = (sentence: string): string[] => sentence.split(/`([^`]+)`/);

export const dateOf = (at: string): string => `${at.slice(0, 10)} ${at.slice(11, 16)} UTC`;
