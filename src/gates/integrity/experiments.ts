import type { Draft } from "../../findings/finding.ts";
import { isGreen, type TestRun } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import { definitionsOf } from "./code/definitions.ts";
import type { Part } from "./trees.ts";
import { readCode } from "./code/tokens.ts";
import { compare, neverRan, notRed } from "./compare.ts";
import { Comparison } from "./comparison.ts";
import { editsOf } from "./edits.ts";
import { flaky } from "./flaky.ts";
import { Inventory, type Known, passed, withUnloaded } from "./inventory.ts";
import { recall } from "./memory.ts";
import { draftsOf, type Remark } from "./remarks.ts";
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
  // Noted even when the run is red: those are the tests that may be gone at the next check.
  return { old, earlier: recall(suite, new Inventory(old), now) };
}

/** What became of the tests that the task itself wrote on the way. */
async function sinceEarlier(suite: Suite, earlier: Map<string, Known[]>, now: Inventory) {
  const remarks: Remark[] = [];
  for (const [tree, tests] of earlier) {
    const comparison = new Comparison(suite, tree, await editsOf(suite.ring, tree), tests, now);
    remarks.push(...(await compare(comparison, tests)).remarks);
  }
  return remarks;
}

/** Inventory, replay, red proof and reruns, for a run that got to its end. */
export async function experiments(
  suite: Suite,
  { base, head }: { base: TestRun; head: TestRun },
  { old, earlier }: Awaited<ReturnType<typeof inventories>>,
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
  remarks.push(...await sinceEarlier(suite, earlier, now));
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
  else remarks.push(...comparison.parts.flatMap(unwritten));
  return draftsOf([...remarks, ...await ignoredHarness(suite, head.tests)]);
}

/** Where the base's tests cannot run, only the text shows that one has gone. */
function unwritten({ edit, path, role }: Part, _: number, all: readonly Part[]): Remark[] {
  if (role === "code" || path !== edit.oldPath) return [];
  const kept = new Set(
    all.flatMap((part) => definitionsOf(part.edit.after).map(({ name }) => name)),
  );
  return definitionsOf(edit.before).filter(({ kind, name }) => kind === "test" && !kept.has(name))
    .map(({ name }) => ({ rule: "test-dropped", subject: name, file: path }));
}
