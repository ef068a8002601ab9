import { join } from "pathe";
import { readDerived, writeDerived } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import type { Suite } from "../tests/suite.ts";
import { Inventory, type Known, passed, ran } from "./inventory.ts";

/** A test that the task wrote, and the tree in which it last failed, or else last ran. */
type Sighting = Known & { tree: string };

interface Stored {
  format: 1;
  tests: Sighting[];
}

/** Each earlier tree costs a replay. */
const MOST_TREES = 4;

/** The tests that the base lacks and that earlier checks of the task saw. */
export class Memory {
  readonly #file: string | undefined;
  /** Those of projects that this check does not reach. */
  readonly #elsewhere: Sighting[];
  readonly #seen: Inventory;
  /** Those that need a second look: they no longer run, or they failed and now pass. */
  #open: Sighting[];

  constructor(readonly suite: Suite, readonly base: Inventory, readonly now: Inventory) {
    const { task } = suite.ring.request;
    this.#file = task && join(task.folder, `tests-${safeName(suite.gate)}.json`);
    const stored = this.#file ? readDerived<Stored | null>(this.#file) : undefined;
    const { here = [], elsewhere = [] } = Object.groupBy(
      stored?.format === 1 ? stored.tests : [],
      ({ file }) => !file || suite.covers(file) ? "here" : "elsewhere",
    );
    this.#elsewhere = elsewhere;
    this.#seen = new Inventory(here);
    this.#open = here.filter((test) => {
      const present = now.find(test, this.#seen);
      return !ran(present) || (!passed(test) && passed(present));
    });
  }

  /** The tests that need a second look, by the tree that they were seen in. Failed ones come first. */
  open(): [tree: string, tests: Known[]][] {
    const earlier = this.#open.filter(({ tree }) => tree !== this.suite.ring.tree);
    const failed = ([, tests]: [string, Known[]]) => Number(!tests.every(passed));
    return [...Map.groupBy(earlier, ({ tree }) => tree)].reverse()
      .sort((a, b) => failed(b) - failed(a)).slice(0, MOST_TREES);
  }

  /** Notes the present tests. Those of the `settled` trees are not looked at again. */
  save(settled: readonly string[] = []): void {
    if (!this.#file) return;
    const { now, base, suite: { ring: { tree } } } = this;
    this.#open = this.#open.filter((test) => !settled.includes(test.tree));
    const standing = new Set(this.#open.map((test) => now.find(test, this.#seen)));
    const own = now.tests.filter((test) =>
      ran(test) && !standing.has(test) && !base.find(test, now)
    )
      .map((test) => ({ ...test, tree }));
    const tests = [...this.#elsewhere, ...this.#open, ...own];
    writeDerived(this.#file, { format: 1, tests } satisfies Stored);
  }
}
