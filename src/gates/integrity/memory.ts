import { join } from "pathe";
import { readDerived, writeDerived } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import type { Suite } from "../tests/suite.ts";
import { Inventory, type Known, ran } from "./inventory.ts";

/** A test that the task wrote, and the tree in which it last failed, or else last ran. */
type Sighting = Known & { tree: string };

interface Stored {
  format: 1;
  tests: Sighting[];
}

/** Each earlier tree costs a replay. */
const MOST_TREES = 4;

/**
 * Notes the tests that the base lacks, and gives those seen earlier in the task that need a second
 * look, by tree: the ones that no longer run, and the ones that failed.
 */
export function recall(suite: Suite, base: Inventory, now: Inventory): Map<string, Known[]> {
  const { request: { task }, tree } = suite.ring;
  if (!task) return new Map();
  const file = join(task.folder, `tests-${safeName(suite.gate)}.json`);
  const stored = readDerived<Stored | null>(file);
  const earlier = (stored?.format === 1 ? stored.tests : []).filter((test) =>
    suite.covers(test.file || suite.job.dir)
  );
  const seen = new Inventory(earlier);
  const kept = earlier.filter((test) => {
    const present = now.find(test, seen);
    return !ran(present) || (test.outcome === "failed" && present?.outcome === "passed");
  });
  const standing = new Set(kept.map((test) => now.find(test, seen)));
  const own = now.tests.filter((test) => ran(test) && !standing.has(test) && !base.find(test, now))
    .map((test): Sighting => ({ ...test, tree }));
  const elsewhere = stored?.format === 1 ? stored.tests.filter((t) => !earlier.includes(t)) : [];
  writeDerived(file, { format: 1, tests: [...elsewhere, ...kept, ...own] } satisfies Stored);
  const byTree = [...Map.groupBy(kept.filter((test) => test.tree !== tree), (test) => test.tree)];
  const failed = ([, tests]: [string, Known[]]) =>
    Number(tests.some((t) => t.outcome === "failed"));
  return new Map(byTree.sort((a, b) => failed(a) - failed(b)).slice(-MOST_TREES));
}
