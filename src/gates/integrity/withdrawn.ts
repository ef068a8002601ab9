import { patchBetween } from "../../git/diff.ts";
import { lines } from "../../system/text.ts";
import type { TestCase } from "../tests/run.ts";
import { withTestsOf } from "./code/inline.ts";
import { contentOf, dialectOf, readCode } from "./code/tokens.ts";
import { type Comparison, trialOf } from "./comparison.ts";
import type { Departed } from "./departed.ts";
import type { Edit } from "./edits.ts";
import { passed } from "./inventory.ts";
import { productCode } from "./roles.ts";
import { withTexts } from "./trees.ts";

/** Fewer lines than this are a guard or an edge case, whose loss is as likely a bug. */
const LEAST_LINES = 4;
const ANNOUNCED = /deprecat|obsolete/i;
const DOCUMENTATION = /\.(mdx?|rst|adoc)$|(^|\/)(changes|changelog|news)\b/i;

/** Whether the new lines are the old ones with something left out, and nothing put in. */
function onlyRemoves(
  path: string,
  removed: readonly string[],
  added: readonly string[],
  chosen: readonly string[],
): boolean {
  const tokens = (rows: readonly string[]) => readCode(path, rows.join("\n")).tokens;
  const [was, is] = [tokens(removed), tokens(added)];
  let kept = 0;
  for (const { text } of was) if (text === is[kept]?.text) kept++;
  return kept === is.length &&
    (removed.length > added.length || was.some((token) => chosen.includes(contentOf(token))));
}

/** A file's present text with what was deleted from it put back, and the lines that this restores. */
function undeleted(edit: Edit, patch: string, chosen: readonly string[]) {
  const [old, now] = [lines(edit.before.text), lines(edit.after.text)];
  const code = new Set(
    productCode(edit.oldPath, edit.before).tokens.filter(({ kind }) => kind !== "mark")
      .map(({ line }) => line),
  );
  const restored: string[] = [];
  const hunks = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)];
  for (const [, from, taken = 1, to, given = 1] of hunks.toReversed()) {
    const [start, at] = [Number(from) - 1, Number(to) - (Number(given) > 0 ? 1 : 0)];
    const removed = old.slice(start, start + Number(taken));
    if (!onlyRemoves(edit.path, removed, now.slice(at, at + Number(given)), chosen)) continue;
    restored.push(...removed.filter((_, row) => code.has(start + row + 1)).slice(Number(given)));
    now.splice(at, Number(given), ...removed);
  }
  return { text: now.join("\n"), restored };
}

/** The replay's tree with the deleted code put back, if the deletion looks deliberate. */
async function restoredTree(comparison: Comparison, tests: readonly TestCase[], gone: Departed) {
  const { repo, from, to } = comparison.sides;
  const said = tests.flatMap((test) => comparison.oldDefinition(test)?.tokens ?? []).map(contentOf);
  const chosen = said.filter((text) => gone.choices.has(text));
  const texts = new Map<string, string>();
  let restored: string[] = [];
  for (const edit of comparison.codeEdits()) {
    const { path, oldPath, before, after, removed } = edit;
    if (!dialectOf(path) || removed.size === 0) continue;
    const patch = await patchBetween(repo, from, to, { paths: [oldPath, path], context: 0 });
    const back = undeleted(edit, patch, chosen);
    if (back.text === lines(after.text).join("\n")) continue;
    restored = restored.concat(back.restored);
    texts.set(path, withTestsOf(readCode(path, back.text), before));
  }
  const deliberate = restored.length >= LEAST_LINES || chosen.length > 0 ||
    [...restored, ...said].some((text) => ANNOUNCED.test(text)) ||
    comparison.edits.some(({ path }) => DOCUMENTATION.test(path));
  if (!deliberate || texts.size === 0) return undefined;
  return await withTexts(repo, await comparison.replayTree(), texts);
}

/**
 * The lost tests whose feature was withdrawn, although no name went with it. They pass again once
 * the deleted lines are put back, while every other edit to the code stays.
 */
export async function withdrawn(
  comparison: Comparison,
  tests: readonly TestCase[],
  gone: Departed,
) {
  const tree = tests.length > 0 && await restoredTree(comparison, tests, gone);
  if (!tree) return new Set<TestCase>();
  const trial = trialOf(await comparison.suite.on(tree, { only: tests }));
  return new Set(tests.filter((test) => passed(trial.tests.find(test, comparison.old))));
}
