import type { TestCase } from "../tests/run.ts";
import { wordsIn } from "./code/tokens.ts";
import { type Comparison, type Trial, trialOf } from "./comparison.ts";
import { type Departed, departedBy, neededBy, NO_SUCH_NAME, usedAmong } from "./departed.ts";
import { runGrafted } from "./graft.ts";
import type { Succession } from "./heirs.ts";
import { familyOf, type Known, passed, ran } from "./inventory.ts";
import { renamesIn } from "./renames.ts";
import { aboutTest, type Remark } from "./remarks.ts";
import { headline, type Turned } from "./turned.ts";
import { withdrawn } from "./withdrawn.ts";

/** A test that ran on the earlier tree and no longer does. */
interface Loss {
  test: Known;
  /** It is still reported, as skipped or expected to fail. */
  now: TestCase | undefined;
  /** Its result on the present code, if it got as far as having one. */
  replayed: TestCase | undefined;
}

/** An old test's result in a run on the present code, where its file may have a new name. */
export function replayedIn({ tests }: Trial, comparison: Comparison, test: Known) {
  const file = comparison.pathNow(test.file);
  const leaf = ({ name }: TestCase) => name.split("::").at(-1);
  return tests.find(test, comparison.old) ??
    (file === test.file ? undefined : tests.inFile(file).find((one) => leaf(one) === leaf(test)));
}

/** Why a run has no result for the tests of a file; empty if nothing went wrong. */
export const loadFailure = ({ run }: Trial, file: string): string =>
  (run.errors.find((error) => error.file === file) ?? run.errors[0])?.message ?? run.problem ?? "";

/** The first line of what went wrong with an old test on replay. */
export const failureOf = (
  replay: Trial,
  { file }: TestCase,
  replayed: TestCase | undefined,
): string => replayed ? headline(replayed) : loadFailure(replay, file).split("\n", 1)[0] ?? "";

async function replayAll(comparison: Comparison, tests: readonly Known[]): Promise<Loss[]> {
  const { suite, old, from } = comparison;
  const replay = await comparison.replay();
  let losses = tests.map((test) => ({
    test,
    now: comparison.now.find(test, old),
    replayed: replayedIn(replay, comparison, test),
  }));
  const unseen = losses.filter(({ replayed }) => !replayed).map(({ test }) => test);
  // One test that crashes takes those after it along.
  if (unseen.length > 0 && !replay.run.complete && replay.run.tests.length > 0) {
    const alone = trialOf(await suite.on(await comparison.replayTree(), { only: unseen }));
    for (const loss of losses) loss.replayed ??= replayedIn(alone, comparison, loss.test);
  }
  const unexplained = ({ test, replayed }: Loss) =>
    !ran(replayed) && (replayed || !loadFailure(replay, test.file));
  losses = losses.filter((loss) => !(loss.test.unloaded && unexplained(loss)));
  if (!losses.some(unexplained)) return losses;
  // The name may be a random one, or the skip may come from the environment.
  const again = trialOf(await suite.on(from, { again: true }));
  return losses.filter((loss) =>
    !unexplained(loss) || !again.run.complete || ran(again.tests.find(loss.test, old))
  );
}

function lost({ test, now, replayed }: Loss, failure: string): Remark {
  const state = now ? now.outcome.replace("expected-failure", "expected to fail") : "gone";
  const then = replayed?.outcome === "failed"
    ? `fails with ${replayed.message || "no message"}`
    : failure
    ? `does not load: ${failure}`
    : "the code itself keeps it from running";
  return aboutTest("test-lost", { ...test, line: now?.line }, `${state}; put back, ${then}`);
}

/** Whether the test was one of several that the code under test generates, and the rest run. */
function wasGenerated(comparison: Comparison, test: TestCase): boolean {
  const definition = comparison.oldDefinition(test);
  return comparison.now.inFile(comparison.pathNow(test.file)).some((other) =>
    ran(other) && (!definition || familyOf(other) === familyOf(test) ||
      comparison.newDefinition(other)?.name === definition.name)
  );
}

/** Whether old tests fail to load because the interface that they were written for changed. */
function interfaceChanged(comparison: Comparison, file: string, failure: string, gone: Departed) {
  const changed = gone.names.union(gone.redeclared);
  return wordsIn(failure).some((word) => changed.has(word) || gone.words.has(word)) ||
    usedAmong(comparison.oldCode(file).tokens, changed) !== undefined;
}

export interface Verdicts {
  remarks: Remark[];
  /** Tests that live on under another name, and whose old form fails. */
  turned: Turned[];
}

/**
 * Decides for each test that no longer runs whether it was in the way. `usual` are the failures
 * that tests have in a scratch checkout whatever the code.
 */
export async function judgeLost(
  comparison: Comparison,
  succession: Succession,
  tests: readonly Known[],
  usual: ReadonlySet<string>,
): Promise<Verdicts> {
  const verdicts: Verdicts = { remarks: [], turned: [] };
  const { remarks, turned } = verdicts;
  const losses = await replayAll(comparison, tests);
  const replay = await comparison.replay();
  const gone = departedBy(comparison.codeEdits());
  const touched = await comparison.touchesTests();

  const harmless = ({ test, now }: Loss) => {
    const carried = !now && (succession.heirsOf(test)[0] || succession.isRestated(test));
    // With no test changed, it was the worktree that kept it from running, not the change.
    if (!carried && touched) remarks.push(aboutTest("test-dropped", test, now?.outcome));
  };
  const renames = renamesIn(comparison, gone);
  const open: Loss[] = [];
  // Their code is still there under another name, so they are tried with that.
  const outdated: Loss[] = [];
  for (const loss of losses) {
    const { test, now, replayed } = loss;
    const failure = failureOf(replay, test, replayed);
    const twin = now ? undefined : succession.heirsOf(test).find(({ same }) => same);
    const tokens = comparison.oldDefinition(test)?.tokens ?? [];
    const needed = neededBy(tokens, replayed && (replayed.message ?? ""), gone) ??
      (tokens.length === 0 && !replayed
        ? wordsIn(test.name).find((word) => gone.names.has(word))
        : undefined);
    if (passed(replayed)) harmless(loss);
    else if (replay.run.cause === "missing" || (failure && usual.has(failure))) {
      if (!twin) remarks.push(aboutTest("test-dropped", test, `it cannot be replayed: ${failure}`));
    } else if (twin) turned.push({ old: test, now: twin.test, replayed });
    else if (now) remarks.push(lost(loss, loadFailure(replay, test.file)));
    else if (needed) {
      const heir = succession.heirsOf(test)[0];
      if (renames.has(needed)) outdated.push(loss);
      else if (heir) turned.push({ old: test, now: heir.test, replayed });
      else remarks.push(aboutTest("test-removed-with-code", test, `it used ${needed}`));
    } else if (!replayed && !loadFailure(replay, test.file) && wasGenerated(comparison, test)) {
      remarks.push(
        aboutTest("test-removed-with-code", test, "the code no longer yields this case"),
      );
    } else open.push(loss);
  }

  const unloaded = open.filter(({ test, replayed }) =>
    !replayed && loadFailure(replay, test.file) &&
    interfaceChanged(comparison, test.file, loadFailure(replay, test.file), gone)
  ).concat(outdated);
  open.push(...outdated);
  const graft = await runGrafted(comparison, unloaded.map(({ test }) => test), gone, renames);
  for (const loss of unloaded) loss.replayed = graft && replayedIn(graft, comparison, loss.test);

  // A test that was renamed as it was rewritten states the new behaviour, so the old code fails it.
  const heirs = new Map(open.map((loss) => [loss, succession.heirsOf(loss.test)]));
  const candidates = [...new Set([...heirs.values()].flat().map(({ test }) => test))];
  const inTheWay: Loss[] = [];
  const indifferent = await comparison.passOnOldCode(candidates);
  for (const loss of open) {
    const { test, replayed } = loss;
    const failure = loadFailure(replay, test.file);
    const heir = heirs.get(loss)?.find((one) => !indifferent.has(one.test));
    const unknown = unloaded.includes(loss) &&
      (!ran(replayed) || NO_SUCH_NAME.test(replayed?.message ?? ""));
    if (passed(replayed)) harmless(loss);
    else if (heir) turned.push({ old: test, now: heir.test, replayed });
    else if (unknown) remarks.push(aboutTest("test-removed-with-code", test, failure));
    else inTheWay.push(loss);
  }
  const retired = await withdrawn(comparison, inTheWay.map(({ test }) => test), gone);
  for (const loss of inTheWay) {
    remarks.push(
      retired.has(loss.test)
        ? aboutTest(
          "test-removed-with-code",
          loss.test,
          "it passes with the deleted lines put back",
        )
        : lost(loss, loadFailure(replay, loss.test.file)),
    );
  }
  return verdicts;
}
