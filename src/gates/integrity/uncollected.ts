import { definitionFor, definitionsOf } from "./code/definitions.ts";
import { type Code, wordsIn } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import type { Remark } from "./remarks.ts";

const SAMPLES = /(^|\/)_*(fixtures?|samples?|examples?|resources|test_?data|data|templates?)_*\//;

/** The tests of a file, without fixtures and local functions that are only named like one. */
function testsIn(code: Code) {
  const all = definitionsOf(code);
  const functions = new Set(all.filter(({ kind }) => kind !== "group").map(({ name }) => name));
  return all.filter(({ kind, scope, tokens }) =>
    kind === "test" && !scope.some((name) => functions.has(name)) &&
    !tokens.slice(0, 4).some(({ text }) => text === "fixture")
  );
}

/**
 * The tests that the change wrote and that the runner never reported. Python's are known by name;
 * elsewhere a reported name may differ from the text, so only a whole file counts.
 */
export function uncollected(comparison: Comparison): Remark[] {
  const { parts, edits, now, suite } = comparison;
  const old = new Set(edits.flatMap(({ before }) => definitionsOf(before)).map(({ name }) => name));
  const reported = new Set(now.tests.flatMap(({ name }) => wordsIn(name)));
  return parts.flatMap(({ role, path, edit: { after, path: present } }) => {
    const own = role === "test" || (role === "support" && suite.language.sources.test(path));
    if (!own || path !== present || SAMPLES.test(path)) return [];
    // A helper's tests are reported under the file that calls it.
    const collected = () =>
      role === "test" || comparison.fresh().some(({ name }) => definitionFor(after, name));
    if (after.dialect !== "python" && collected()) return [];
    return testsIn(after).filter(({ name }) => !old.has(name) && !reported.has(name))
      .map(({ name, line }): Remark => ({
        rule: "test-never-ran",
        subject: name,
        file: path,
        line,
        evidence: "the runner does not collect it",
      }));
  });
}
