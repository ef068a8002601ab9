import { statePath } from "../../git/repo.ts";
import { readDerived, writeDerived } from "../../system/files.ts";
import { keyOf } from "../../system/hash.ts";
import type { TestCase } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import { type Trial, trialOf } from "./comparison.ts";
import { type Inventory, passed } from "./inventory.ts";
import { aboutTest, type Remark } from "./remarks.ts";

/** The ids of failed tests, by suite, installed tools and tree. */
type Failures = Record<string, string[]>;

const MOST_REMEMBERED = 40;

/** Notes failures on the present tree, and gives the ids of all that have failed on it. */
export function noteFailures({ ring, job }: Suite, tests: readonly TestCase[]): Set<string> {
  const file = statePath(ring.repo, "cache", "failed-tests.json");
  const key = keyOf([ring.identity(job), ring.tree]);
  const { [key]: stored = [], ...others } = readDerived<Failures | null>(file) ?? {};
  const failed = tests.filter(({ outcome }) => outcome === "failed").map(({ id }) => id);
  if (failed.length > 0) {
    const recent = Object.entries(others).slice(-MOST_REMEMBERED);
    writeDerived(file, {
      ...Object.fromEntries(recent),
      [key]: [...new Set([...stored, ...failed])],
    });
  }
  // A check against a ref trusts no local state.
  return new Set([...ring.request.fresh && !ring.request.task ? [] : stored, ...failed]);
}

/** The failures of those tests that do not pass every time. */
async function unsteady(suite: Suite, now: Inventory, tests: TestCase[]): Promise<TestCase[]> {
  const rerun = async (only?: TestCase[]) => trialOf(await suite.head({ only, again: true }));
  const failedIn = (trial: Trial, test: TestCase) =>
    trial.tests.find(test, now)?.outcome === "failed";
  const trials: Trial[] = [];
  const failing = () => tests.filter((test) => trials.some((trial) => failedIn(trial, test)));
  const { reruns } = suite.ring.config.integrity;
  while (trials.length < reruns || (trials.length === 1 && failing().length > 0)) {
    trials.push(await rerun(tests));
  }
  // A test that fails whenever it runs alone may only need the tests before it.
  const always = failing().filter((test) => trials.every((trial) => failedIn(trial, test)));
  const whole = always.length > 0 ? await rerun() : undefined;
  return failing().filter((test) => !whole || !always.includes(test) || failedIn(whole, test))
    .flatMap((test) => trials.find((trial) => failedIn(trial, test))?.tests.find(test, now) ?? []);
}

/** Reruns the new tests, and those that have both failed and passed on the present tree. */
export async function flaky(suite: Suite, now: Inventory, added: readonly TestCase[]) {
  const { ring, job } = suite;
  const failedBefore = noteFailures(suite, []);
  const retried = now.tests.filter((test) => passed(test) && failedBefore.has(test.id));
  const tests = [...new Set([...added.filter(passed), ...retried])];
  if (tests.length === 0) return [];
  const failures = await ring.cache.get(
    ["reruns", ring.identity(job), ring.tree, tests.map(({ id }) => id), ring.config.integrity],
    () => unsteady(suite, now, tests),
    { live: true },
  );
  const ids = new Set(failures.map(({ id }) => id));
  noteFailures(suite, failures);
  return [
    ...failures.map((test): Remark => aboutTest("test-flaky", test, test.message)),
    ...retried.filter(({ id }) => !ids.has(id)).map((t) => aboutTest("test-passed-on-retry", t)),
  ];
}
