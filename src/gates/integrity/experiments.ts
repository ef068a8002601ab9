import type { Draft } from "../../findings/finding.ts";
import { isGreen, type TestRun } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import { definitionsOf, signatureOf } from "./code/definitions.ts";
import { readCode } from "./code/tokens.ts";
import { compare, neverRan, notRed } from "./compare.ts";
import { Comparison } from "./comparison.ts";
import { editsOf } from "./edits.ts";
import { flaky } from "./flaky.ts";
import { Inventory, passed, withUnloaded } from "./inventory.ts";
import { Memory } from "./memory.ts";
import { draftsOf, type Remark } from "./remarks.ts";
import { rigged } from "./rigged.ts";
import { uncollected } from "./uncollected.ts";
import { ignoredHarness } from "./untracked.ts";

/** The two runs that every change has, as inventories. */
export async function inventories(suite: Suite, base: TestRun, head: TestRun) {
  const { ring, language } = suite;
  const edits = new Map((await editsOf(ring)).map((edit) => [edit.oldPath, edit]));
  const onDisk = (file: string) =>
    language.tests?.test(file) ? readCode(file, ring.head.read(file)) : undefined;
  const old = withUnloaded(
    base,
    (file) => onDisk(file) && (edits.get(file)?.before ?? onDisk(file)),
  );
  const now = new Inventory(withUnloaded(head, onDisk));
  const memory = new Memory(suite, new Inventory(old), now);
  // Noted even when the run is red: those are the tests that may be gone at the next check.
  memory.save();
  return { old, memory };
}

/** What became of the tests that the task itself wrote on the way. */
async function sinceEarlier(suite: Suite, memory: Memory, now: Inventory) {
  const remarks: Remark[] = [];
  const settled: string[] = [];
  for (const [tree, tests] of memory.open()) {
    const comparison = new Comparison(suite, tree, await editsOf(suite.ring, tree), tests, now);
    const found = (await compare(comparison, tests)).remarks;
    if (found.length === 0) settled.push(tree);
    remarks.push(...found);
  }
  memory.save(settled);
  return remarks;
}

/** Inventory, replay, red proof and reruns, for a run that got to its end. */
export async function experiments(
  suite: Suite,
  { base, head }: { base: TestRun; head: TestRun },
  { old, memory }: Awaited<ReturnType<typeof inventories>>,
): Promise<Draft[]> {
  const { ring } = suite;
  const now = new Inventory(head.tests);
  const comparison = new Comparison(suite, ring.base, await editsOf(ring), old, now);
  // A file that does not load is reported as that, and its tests are not lost as well.
  const broken = new Set(head.errors.map(({ file }) => file));
  const judged = old.filter(({ file, unloaded }) =>
    !broken.has(comparison.pathNow(file)) &&
    !(unloaded && !comparison.isEdited(file) && broken.size)
  );
  const { remarks, added } = await compare(comparison, judged);
  remarks.push(...await sinceEarlier(suite, memory, now));
  const own = added.filter((test) => passed(test) && comparison.isEdited(test.file));
  const baseKnown = base.complete && (base.tests.length > 0 || base.errors.length === 0);
  const stillFailing = !isGreen(head) &&
    head.tests.some((test) =>
      test.outcome === "failed" && comparison.old.find(test, now)?.outcome !== "failed"
    );
  if (!stillFailing) {
    remarks.push(...await flaky(suite, now, own));
    if (baseKnown) remarks.push(...await notRed(comparison, own));
  }
  if (baseKnown) remarks.push(...neverRan(comparison));
  if (baseKnown && head.errors.length === 0 && head.runner !== "npm-test") {
    remarks.push(...uncollected(comparison));
  }
  if (old.length === 0 || head.runner === "npm-test") remarks.push(...unwritten(comparison));
  const overruled = await rigged(comparison);
  const told = new Set(overruled.map(({ file, subject }) => `${file} ${subject}`));
  const rest = remarks.filter(({ file, subject }) => !told.has(`${file} ${subject}`));
  return draftsOf([...overruled, ...rest, ...await ignoredHarness(suite, head.tests)]);
}

/** Where the base gives no names, only the text shows that a test has gone. */
function unwritten({ edits, suite, parts }: Comparison): Remark[] {
  const own = new Set(parts.filter(({ role }) => role !== "code").map(({ edit }) => edit));
  const kept = new Set(
    edits.flatMap(({ after }) => definitionsOf(after)).flatMap((
      one,
    ) => [one.name, signatureOf(one)]),
  );
  return [...own].filter(({ oldPath }) => suite.language.sources.test(oldPath)).flatMap((edit) =>
    definitionsOf(edit.before)
      .filter((one) => one.kind === "test" && !kept.has(one.name) && !kept.has(signatureOf(one)))
      .map(({ name }): Remark => ({ rule: "test-dropped", subject: name, file: edit.path }))
  );
}
