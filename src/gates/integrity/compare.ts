import type { TestCase } from "../tests/run.ts";
import { type Definition, definitionsOf, sameShape } from "./code/definitions.ts";
import { literalsOf, shapeOf } from "./code/tokens.ts";
import type { Comparison } from "./comparison.ts";
import { Succession } from "./heirs.ts";
import { familyOf, type Known, passed, ran } from "./inventory.ts";
import { failureOf, judgeLost, loadFailure, replayedIn } from "./lost.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { judgeTurned, type Turned } from "./turned.ts";

export interface Compared {
  remarks: Remark[];
  /** The tests that are new in substance, not only in name. */
  added: TestCase[];
}

type Pair = Pick<Turned, "old" | "now">;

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

/** Whether a test still stands in its file, and a later one of the same name runs in its place. */
function isShadowed(comparison: Comparison, was: TestCase, test: TestCase): boolean {
  const [before, after] = [comparison.oldDefinition(was), comparison.newDefinition(test)];
  const code = comparison.newCode(test.file);
  return code.dialect === "python" && !!after && !sameShape(before, after) &&
    definitionsOf(code).some((one) =>
      one.name === after.name && `${one.scope}` === `${after.scope}` && sameShape(one, before)
    );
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

/** The tests that still pass, and whose old form does not. */
async function turnedAmong(comparison: Comparison, kept: readonly Pair[]): Promise<Turned[]> {
  const replay = await comparison.replay();
  return kept.map((pair) => ({ ...pair, replayed: replayedIn(replay, comparison, pair.old) }))
    .filter(({ old, replayed }) =>
      replayed ? replayed.outcome === "failed" : loadFailure(replay, old.file)
    );
}

/** Those that only the scratch checkout fails, for want of a build's output, say. */
async function homebound(comparison: Comparison, turned: readonly Turned[], anyLost: boolean) {
  const doubtful = turned.some(({ old, now, replayed }) =>
    anyLost || !passed(old) || (replayed && (!comparison.isEdited(old.file) ||
      sameShape(comparison.oldDefinition(old), comparison.newDefinition(now))))
  );
  const control = doubtful && await comparison.control();
  return new Set(
    turned.filter(({ now }) => control && !passed(control.tests.find(now, comparison.now))),
  );
}

/** Compares the given tests of the earlier tree with the present ones, by replay where needed. */
export async function compare(comparison: Comparison, tests: readonly Known[]): Promise<Compared> {
  const pairs = tests.filter(ran).map((old) => ({
    old,
    now: comparison.now.find(old, comparison.old),
  }));
  const lost = pairs.filter(({ now }) => !ran(now)).map(({ old }) => old);
  const kept = await comparison.touchesTests()
    ? pairs.filter((pair): pair is Pair => passed(pair.now))
    : [];
  if (lost.length + kept.length === 0) return { remarks: [], added: comparison.fresh() };

  const replay = await comparison.replay();
  const failing = await turnedAmong(comparison, kept);
  const away = await homebound(comparison, failing, lost.length > 0);
  const usual = new Set([...away].map(({ old, replayed }) => failureOf(replay, old, replayed)));
  const succession = new Succession(comparison);
  const { remarks, turned } = await judgeLost(comparison, succession, lost, usual);
  const explained = remarks.some(({ rule }) => rule === "test-removed-with-code");

  const suspects = failing.filter((one) => !away.has(one));
  const disguised = new Set([
    ...suspects.filter(({ old, now, replayed }) =>
      replayed && (isInverted(comparison, old, now) || isShadowed(comparison, old, now))
    ),
    ...await shiftedOut(comparison, suspects, lost),
  ]);
  turned.push(...suspects.filter((one) => !disguised.has(one)));
  const reported = new Set(failing.map(({ old }) => old));
  const weakened = kept.filter(({ old, now }) =>
    !reported.has(old) && comparison.isEdited(old.file) &&
    checksLess(comparison.oldDefinition(old), comparison.newDefinition(now))
  );
  const restating = succession.restating(lost);
  return {
    remarks: [
      ...remarks,
      ...weakened.map(({ now }) => aboutTest("test-weakened", now)),
      ...[...disguised].map(({ old, replayed }) =>
        aboutTest("test-lost", old, `put back, fails with ${replayed?.message}`)
      ),
      ...await judgeTurned(comparison, turned, (file) => loadFailure(replay, file), explained),
    ],
    added: comparison.fresh().filter((test) => !restating.has(test)),
  };
}

/** Whether these are the cases that an old test already went through, now with names of their own. */
function onlyNamed(comparison: Comparison, cases: readonly TestCase[]): boolean {
  const [test] = cases;
  const [before, after] = test
    ? [comparison.oldDefinition(test), comparison.newDefinition(test)]
    : [];
  if (!test || !before || !after || sameShape(before, after)) return false;
  const family = comparison.old.inFile(test.file).filter((old) => familyOf(old) === familyOf(test));
  const known = new Set(literalsOf(before.tokens));
  return family.length === 1 &&
    literalsOf(after.tokens).every((value) =>
      known.has(value) || /%[a-z+#]/.test(value) ||
      (value.startsWith('"') &&
        cases.some(({ name }) => name.endsWith(value.slice(1).replaceAll(" ", "_"))))
    );
}

/** Red proof: the new tests that the base's code passes too. One red case clears its table. */
export async function notRed(comparison: Comparison, added: readonly TestCase[]) {
  const groups = Map.groupBy(added, (test) => comparison.newDefinition(test) ?? familyOf(test));
  const tables = [...groups.values()].filter((cases) => !onlyNamed(comparison, cases));
  const indifferent = await comparison.passOnOldCode(tables.flat());
  return tables.filter((cases) => cases.every((test) => indifferent.has(test)))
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
