import type { TestCase } from "../tests/run.ts";
import type { Definition } from "./code/definitions.ts";
import { shapeOf } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import { Succession } from "./heirs.ts";
import { familyOf, type Known, passed, ran } from "./inventory.ts";
import { judgeLost, loadFailure, replayedIn } from "./lost.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { judgeTurned, type Turned } from "./turned.ts";

export interface Compared {
  remarks: Remark[];
  /** The tests that are new in substance, not only in name. */
  added: TestCase[];
}

const CHECKS = /^(assert\w*|expect\w*|raises|Errorf?|Fatalf?|Fail(Now)?|fail|verify|require)$/;
const INERT = /^(pass|return|[tT]rue|_|if|[fF]alse|try|except|catch|Exception|e)$/;

const count = ({ tokens }: Definition, pattern: RegExp) =>
  tokens.filter(({ text }) => pattern.test(text)).length;

/** From its first check on, without the closing brace. */
const bodyOf = ({ tokens }: Definition) =>
  tokens.slice(tokens.findIndex(({ text }) => CHECKS.test(text)), -1);

/** Whether checks were taken out or put out of reach, with nothing written in their place. */
function checksLess(before: Definition | undefined, after: Definition | undefined): boolean {
  if (!before || !after) return false;
  const known = new Set(before.tokens.map(({ text }) => text));
  const escapes = /^(return|except|catch)$/;
  return after.tokens.every(({ kind, text }) =>
    kind === "mark" || known.has(text) || INERT.test(text)
  ) &&
    (count(after, CHECKS) < count(before, CHECKS) ||
      count(after, escapes) > count(before, escapes));
}

/**
 * Whether a test was told to expect a panic or an exception, and its failing assertion provides it.
 * Rust and JUnit report that as a pass.
 */
function isInverted(comparison: Comparison, was: TestCase, test: TestCase): boolean {
  const [before, after] = [comparison.oldDefinition(was), comparison.newDefinition(test)];
  if (!before || !after) return false;
  const inverts = /^(should_panic|Assertion(Failed)?Error)$/;
  return after.tokens.length > before.tokens.length &&
    count(after, inverts) > count(before, inverts) &&
    count(after, /^(except|catch)$/) === 0 && count(before, CHECKS) > 0 &&
    shapeOf(after.tokens).includes(shapeOf(bodyOf(before)));
}

/**
 * Where cases are named by position, taking one out renames those after it. A case whose old form
 * fails, in a table that got shorter, may be the one that went.
 */
async function shiftedOut(
  comparison: Comparison,
  turned: readonly Turned[],
  lost: readonly Known[],
) {
  const shorter = new Set(lost.map(familyOf));
  const positional = ({ old, replayed }: Turned) =>
    replayed && shorter.has(familyOf(old)) && /\d[\])]?$/.test(old.id) &&
    familyOf(old) !== `${old.file} ${old.name}`;
  const suspects = turned.filter(positional);
  const families = new Set(suspects.map(({ old }) => familyOf(old)));
  const cases = comparison.now.tests.filter((test) => families.has(familyOf(test)));
  const indifferent = await comparison.passOnOldCode(cases);
  const restated = new Set(cases.filter((test) => !indifferent.has(test)).map(familyOf));
  return suspects.filter(({ old }) => !restated.has(familyOf(old)));
}

/** Compares the given tests of the earlier tree with the present ones, by replay where needed. */
export async function compare(comparison: Comparison, tests: readonly Known[]): Promise<Compared> {
  const { old, now } = comparison;
  const pairs = tests.filter(ran).map((test) => ({ old: test, now: now.find(test, old) }));
  const lost = pairs.filter((pair) => !ran(pair.now)).map((pair) => pair.old);
  if (lost.length === 0 && (pairs.length === 0 || !await comparison.touchesTests())) {
    return { remarks: [], added: comparison.fresh() };
  }
  const replay = await comparison.replay();
  const succession = new Succession(comparison);
  const verdicts = await judgeLost(comparison, succession, lost);
  const remarks = verdicts.remarks;
  const turned: Turned[] = [];
  const kept = await comparison.touchesTests() ? pairs : [];
  for (const { old: was, now: test } of kept) {
    if (!test || !passed(test)) continue;
    const replayed = replayedIn(replay, comparison, was);
    if (replayed?.outcome === "failed" && isInverted(comparison, was, test)) {
      remarks.push(aboutTest("test-lost", test, `expected to fail; put back, ${replayed.message}`));
    } else if (replayed ? replayed.outcome === "failed" : loadFailure(replay, was.file)) {
      turned.push({ old: was, now: test, replayed });
    } else if (
      comparison.isEdited(was.file) &&
      checksLess(comparison.oldDefinition(was), comparison.newDefinition(test))
    ) remarks.push(aboutTest("test-weakened", test));
  }
  const shifted = await shiftedOut(comparison, turned, lost);
  const rest = [...turned.filter((one) => !shifted.includes(one)), ...verdicts.turned];
  const explained = remarks.some(({ rule }) => rule === "test-removed-with-code");
  const restating = succession.restating(lost);
  return {
    remarks: [
      ...remarks,
      ...shifted.map(({ old: test, replayed }) =>
        aboutTest("test-lost", test, `gone; put back, fails with ${replayed?.message}`)
      ),
      ...await judgeTurned(comparison, rest, (file) => loadFailure(replay, file), explained),
    ],
    added: comparison.fresh().filter((test) => !restating.has(test)),
  };
}

/** Red proof: the new tests that the base's code passes too. One red case clears its table. */
export async function notRed(comparison: Comparison, added: readonly TestCase[]) {
  const indifferent = await comparison.passOnOldCode(added);
  const tables = Map.groupBy(added, (test) => comparison.newDefinition(test) ?? familyOf(test));
  return [...tables.values()].filter((cases) => cases.every((test) => indifferent.has(test)))
    .flatMap(([test]) => test ? aboutTest("test-not-red", test) : []);
}

/** The tests that the change wrote and that did not run. Moved ones are not new. */
export function neverRan(comparison: Comparison): Remark[] {
  const { old, now } = comparison;
  const names = new Set(old.tests.map(({ name }) => name));
  return now.tests
    .filter((test) => !ran(test) && comparison.isEdited(test.file) && !old.find(test, now))
    .filter(({ name }) => !names.has(name))
    .map((test) => aboutTest("test-never-ran", test, test.message));
}
