import type { TestCase } from "../tests/run.ts";
import { type Definition, definitionsOf } from "./code/definitions.ts";
import { type Code, replaced, type Replacement, wordsIn } from "./code/tokens.ts";
import { type Comparison, type Trial, trialOf } from "./comparison.ts";
import { type Departed, usedAmong } from "./departed.ts";
import { withTexts } from "./trees.ts";

const keyOf = ({ scope, name }: Definition) => JSON.stringify([...scope, name]);
const lineStart = (code: Code, at: number) => code.text.lastIndexOf("\n", at - 1) + 1;

const IMPORT =
  /^(?:from \S+ import (?:\([^)]*\)|.*)|import (?:[\w$]+, )?\{[^}]*\}.*|const \{[^}]*\} = require.*)/gm;

/** A text whose imports no longer name what is gone. */
const withoutImportsOf = (text: string, names: ReadonlySet<string>) =>
  text.replace(IMPORT, (statement) => {
    const left = statement.replace(
      /(?<=[\s,({])([\w$]+)(?: as [\w$]+)?\s*(?:,|(?=[)}]|$))/g,
      (all, name) => names.has(name) ? "" : all,
    ).replace(/,\s*$/, "");
    return /import\s*(\(\s*\))?\s*$/.test(left) ? "" : left;
  });

/** The old imports that the grafted tests need and that the file has dropped. */
function droppedImports(old: Code, now: Code, needed: ReadonlySet<string>, gone: Departed) {
  const present = new Set(now.tokens.flatMap(({ text }) => wordsIn(text)));
  const missing = (word: string) => needed.has(word) && !present.has(word);
  if (old.dialect === "go") {
    const paths = old.text.split(/^func /m)[0]?.match(/"[\w./-]+"/g) ?? [];
    return paths.filter((path) => missing(wordsIn(path).at(-1) ?? ""))
      .map((path) => `import ${path}\n`).join("");
  }
  const statements = old.text.match(new RegExp(`${IMPORT.source}|^import .*`, "gm")) ?? [];
  const unwanted = old.dialect === "script" ? gone.names.union(present) : gone.names;
  return statements.filter((text) => wordsIn(text).some(missing))
    .map((text) => `${withoutImportsOf(text, unwanted)}\n`).join("");
}

/** The present text of a test file, with old tests put back beside their neighbours. */
function grafted(
  old: Code,
  now: Code,
  tests: readonly Definition[],
  gone: Departed,
  renames: ReadonlyMap<string, string>,
) {
  if (!now.text) {
    const doomed = definitionsOf(old)
      .filter(({ kind, tokens }) => kind === "test" && usedAmong(tokens, gone.names));
    const rest = replaced(old.text, doomed.map((test) => ({ ...test, text: "" })));
    return withoutImportsOf(rest, gone.names);
  }
  const present = new Map(definitionsOf(now).map((one) => [keyOf(one), one]));
  const parts = tests.map((test): Replacement => {
    const from = lineStart(old, test.start);
    const followed = test.tokens.filter(({ text }) => renames.has(text)).map((
      { text, start, end },
    ) => (
      { start: start - from, end: end - from, text: renames.get(text) ?? text }
    ));
    const text = replaced(old.text.slice(from, test.end), followed);
    const same = present.get(keyOf(test));
    if (same) return { start: lineStart(now, same.start), end: same.end, text };
    const sibling = [...present.values()].find(({ scope }) => scope.join() === test.scope.join());
    const at = sibling ? lineStart(now, sibling.start) : now.text.length;
    return { start: at, end: at, text: `\n${text}\n\n` };
  });
  const needed = new Set(tests.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  const heading = /^(package .*|from __future__ .*)\n/m.exec(now.text);
  const top = heading ? heading.index + heading[0].length : 0;
  const imports = { start: top, end: top, text: droppedImports(old, now, needed, gone) };
  return replaced(now.text, [imports, ...parts]);
}

/**
 * Runs lost tests inside the present test files. One removed function keeps a whole file or
 * package of old tests from loading, which would otherwise hide what became of the others.
 */
export async function runGrafted(
  comparison: Comparison,
  lost: readonly TestCase[],
  gone: Departed,
  renames: ReadonlyMap<string, string>,
): Promise<Trial | undefined> {
  const texts = new Map<string, string>();
  for (const [file, tests] of Map.groupBy(lost, (test) => test.file)) {
    const definitions = new Set(tests.flatMap((test) => comparison.oldDefinition(test) ?? []));
    if (definitions.size === 0 || comparison.pathNow(file) !== file) continue;
    const [old, now] = [comparison.oldCode(file), comparison.newCode(file)];
    texts.set(file, grafted(old, now, [...definitions], gone, renames));
  }
  if (texts.size === 0) return undefined;
  const { repo, to } = comparison.sides;
  return trialOf(await comparison.suite.on(await withTexts(repo, to, texts), { only: lost }));
}
