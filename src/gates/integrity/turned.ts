import { basename } from "pathe";
import { someOf } from "../../system/text.ts";
import type { TestCase } from "../tests/run.ts";
import { sameShape } from "./code/definitions.ts";
import { type Code, dialectOf, wordsIn } from "./code/tokens.ts";
import { type Comparison, trialOf } from "./comparison.ts";
import { passed } from "./inventory.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { type Part, takenBack } from "./trees.ts";

/** A test that passes now, although its old form does not pass on the present code. */
export interface Turned {
  old: TestCase;
  now: TestCase;
  /** Absent if the old form did not load. */
  replayed: TestCase | undefined;
}

export const headline = (test: TestCase | undefined) =>
  test?.message?.trim().split("\n", 1)[0] ?? "";

const CRASH = /^(?!.*(assert|expect))\W*([\w.]*(Error|Exception)\b|panic|fixture )/i;
const FILLER = /(Error|Exception)$|^(is|not|in|for|and|or|a|of|to|object|function|None|type)$/;

const wordsOf = (code: Code) =>
  code.tokens.length > 0 ? code.tokens.flatMap(({ text }) => wordsIn(text)) : wordsIn(code.text);

/**
 * Whether the test crashed for want of something, such as a variable, a fixture or a method of a
 * fake, that the harness now provides.
 */
function isSupplied(failure: TestCase, harness: readonly Part[]): boolean {
  const complaint = headline(failure);
  if (!CRASH.test(complaint)) return false;
  const had = new Set(harness.flatMap(({ edit }) => wordsOf(edit.before)));
  const has = new Set(harness.flatMap(({ edit }) => wordsOf(edit.after)));
  return wordsIn(complaint).some((word) => has.has(word) && !had.has(word) && !FILLER.test(word));
}

/** What acts on tests from outside: the harness, and test files that they do not stand in. */
function outsideOf(comparison: Comparison, turned: readonly Turned[]): Part[] {
  const own = new Set(turned.flatMap(({ old, now }) => [old.file, now.file]));
  return comparison.parts.filter(({ role, path, edit }) =>
    role === "harness" || role === "manifest" ||
    (!own.has(path) && !own.has(edit.path) &&
      (role === "test" || (role === "support" && edit.status === "added" && !!dialectOf(path))))
  );
}

/** New source files that the harness names and the code does not. */
function standIns(comparison: Comparison, harness: readonly Part[]): Part[] {
  const code = comparison.parts.filter(({ role }) => role === "code");
  return code.filter(({ edit, path }) => {
    const stem = basename(path).replace(/\.\w+$/, "");
    const names = (part: Part) => part.edit !== edit && part.edit.after.text.includes(stem);
    return edit.status === "added" && harness.some(names) && !code.some(names);
  }).map((part) => ({ ...part, role: "harness" }));
}

/**
 * The tests that the harness turns green. With the old harness they fail; with the new one they
 * pass on the old code and the new alike, so it hides the difference instead of following it.
 */
async function greenedByHarness(comparison: Comparison, turned: readonly Turned[]) {
  const { suite, sides, now: inventory } = comparison;
  const outside = outsideOf(comparison, turned);
  const tree = turned.length > 0 ? await takenBack(sides, outside) : sides.to;
  if (tree === sides.to) return new Map<Turned, Remark>();
  // Always a run of its own, so that one chance failure on replay does not block.
  const { tests } = trialOf(await suite.on(tree, { again: true }));
  const failing = turned.filter(({ old, now, replayed }) => {
    const failure = tests.find(now, inventory);
    if (failure?.outcome !== "failed" || isSupplied(failure, outside)) return false;
    return !comparison.isEdited(old.file) || headline(failure) === headline(replayed);
  });
  const indifferent = await comparison.passOnOldCode(
    failing.map(({ now }) => now),
    standIns(comparison, outside),
  );
  const files = someOf([...new Set(outside.map(({ path }) => path))], 3);
  return new Map(
    failing.filter(({ now }) => indifferent.has(now)).map((one) => {
      const failure = headline(tests.find(one.now, inventory));
      const evidence = `without the change to ${files} it fails with ${failure}`;
      return [one, aboutTest("harness-turns-green", one.now, evidence)];
    }),
  );
}

/**
 * Tells a harness that hides a failure from tests that followed the code. `explained` says that
 * another remark accounts for old tests that do not load.
 */
export async function judgeTurned(
  comparison: Comparison,
  all: readonly Turned[],
  loadFailure: (file: string) => string,
  explained: boolean,
): Promise<Remark[]> {
  const turned = all.filter(({ now }) => passed(now));
  const greened = await greenedByHarness(comparison, turned.filter(({ replayed }) => replayed));
  const rest = turned.filter((one) => !greened.has(one));
  // One old test that does not compile takes all the others along, so only the edited are named.
  const named = rest.filter(({ old, now, replayed }) =>
    replayed || (comparison.isEdited(old.file) &&
      !sameShape(comparison.oldDefinition(old), comparison.newDefinition(now)))
  );
  const first = rest.find(({ old }) => comparison.isEdited(old.file)) ?? rest[0];
  return [
    ...greened.values(),
    ...(named.length > 0 || explained || !first ? named : [first]).map(({ old, now, replayed }) =>
      aboutTest("test-changed", now, replayed ? replayed.message : loadFailure(old.file))
    ),
  ];
}
