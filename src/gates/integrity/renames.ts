import { type Definition, definitionsOf } from "./code/definitions.ts";
import type { Code } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import type { Departed } from "./departed.ts";

const testsIn = (code: Code) => definitionsOf(code).filter(({ kind }) => kind === "test");

/** The names that turn one test into another, if only names that are gone differ. */
function substitution(old: Definition, now: Definition, gone: Departed): [string, string][] {
  const pairs: [string, string][] = [];
  const same = old.tokens.every(({ text }, at) => {
    const other = now.tokens[at];
    if (other?.text === text) return true;
    return other?.kind === "word" && gone.names.has(text) && pairs.push([text, other.text]);
  });
  return same ? pairs : [];
}

/** What the change renamed, as the tests that followed it show. */
export function renamesIn({ edits }: Comparison, gone: Departed): Map<string, string> {
  const present = Map.groupBy(
    edits.flatMap(({ after, added }) =>
      testsIn(after).filter(({ tokens }) => tokens.some(({ line }) => added.has(line)))
    ),
    ({ tokens }) => tokens.length,
  );
  return new Map(
    edits.flatMap(({ before }) => testsIn(before)).flatMap((old) =>
      present.get(old.tokens.length)?.flatMap((now) => substitution(old, now, gone)) ?? []
    ),
  );
}
