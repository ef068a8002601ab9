import { loadConfig } from "../config/load.ts";
import type { Finding } from "../findings/schema.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { overlayTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { restoreSnapshot } from "../git/restore.ts";
import { createSnapshot, findSnapshot, keepSnapshot } from "../git/snapshots.ts";
import { refused } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import { isGoverning } from "./bounds.ts";
import type { LoopEvent, Ruling, Source, Usage } from "./events.ts";
import { nextStep, type Step } from "./next.ts";
import type { VerdictName } from "./schema.ts";
import { sealed } from "./seal.ts";
import { situate, type Situation } from "./situation.ts";
import { recordFor, requireTask } from "./store.ts";
import { current, isRunning, type Task } from "./task.ts";

/** The state names this many of the files that a rollback changes. */
const FILES_KEPT = 200;

export interface VerdictInput {
  verdict: VerdictName;
  /** The tree that the reviewer was shown. */
  tree: string;
  /** The base that it was measured from, if that may have moved since. */
  base?: string | undefined;
  source: Source;
  findings?: Finding[] | undefined;
  count?: number | undefined;
  rulings?: Ruling[] | undefined;
  lost?: string[] | undefined;
  notes?: string | undefined;
  usage?: Partial<Usage> | undefined;
}

export interface Dispatched {
  task: Task;
  /** The tree changed during the review, so the verdict is on record and nothing follows from it. */
  stale: boolean;
  next: Step;
}

/** The open task, if a review of it can count: it is started, here, and not halted. */
export function reviewable(situation: Situation): Task {
  const task = requireTask(situation.task?.implicit ? undefined : situation.task);
  if (isRunning(task) && !situation.parked) return task;
  throw refused(`The task cannot be reviewed now. ${nextStep(situation).text}`);
}

/**
 * Keeps the drifted tree, and prepares the way back to the last tree that passed review or to the
 * task's start. The blueprint and the config stay as they are now.
 */
async function prepareRollback({ repo, now }: Situation, task: Task): Promise<LoopEvent[]> {
  const drifted = await createSnapshot(repo, task.id, "drifted");
  const safe = task.safe.snapshot ? await findSnapshot(repo, task.safe.snapshot) : undefined;
  const touched = touchedPaths(await changesBetween(repo, task.safe.tree, now.tree));
  const kept = touched.filter(isGoverning);
  const target = safe && kept.length === 0 ? safe : await keepSnapshot(repo, task.id, "rollback", {
    tree: await overlayTree(repo, task.safe.tree, now.tree, kept),
    raw: safe?.raw && drifted.raw && await overlayTree(repo, safe.raw, drifted.raw, kept),
  }, now.head);
  const files = touched.filter((path) => !isGoverning(path)).slice(0, FILES_KEPT);
  const drift: LoopEvent = { type: "drift", target: target.id, drifted: drifted.id, files };
  if (!task.unattended) return [drift];
  await restoreSnapshot(repo, target);
  return [drift, { type: "rollback", lost: task.verdict?.lost ?? [], snapshot: target.id }];
}

/** A tree that a review once passed and now rejects is no place to go back to. */
const withSafePoint = (task: Task, tree: string): Task =>
  task.safe.tree === tree ? { ...task, safe: { tree: task.base } } : task;

/** What follows from a verdict on the present tree. */
async function consequences(situation: Situation, task: Task, input: VerdictInput) {
  const { repo, now } = situation;
  const suspend = (why: string, blueprintDefect: boolean): LoopEvent[] => {
    const reason = oneLine([why, input.notes].filter(Boolean).join(": "), 500);
    return [{ type: "suspend", reason, blueprintDefect }];
  };
  switch (input.verdict) {
    case "pass": {
      if (current(task.check, task, now.tree)?.outcome !== "pass") return [];
      const { id, ref, tree } = await createSnapshot(repo, task.id, "passed");
      return [{ type: "snapshot", ref, safe: { tree, snapshot: id } }] satisfies LoopEvent[];
    }
    case "visual-drift":
      if ((await loadConfig(repo, task.base)).visualDrift !== "strict") return [];
      return await prepareRollback(situation, withSafePoint(task, now.tree));
    case "intent-drift":
      return await prepareRollback(situation, withSafePoint(task, now.tree));
    case "blueprint-defect":
      return suspend("the review found a defect in the blueprint", true);
    case "adversarial-stalemate":
      return suspend("the reviewers could not agree", false);
    case "rewrite":
      return [];
  }
}

/** Puts the primary review's verdict on the open task's record, and acts on it. */
export async function recordVerdict(repo: Repo, input: VerdictInput): Promise<Dispatched> {
  const situation = await situate(repo);
  let task = reviewable(situation);
  const findings = input.findings ?? [];
  const verdict = sealed(task, {
    verdict: input.verdict,
    tree: input.tree,
    base: input.base ?? task.base,
    source: input.source,
    findings,
    count: input.count ?? findings.length,
    rulings: input.rulings ?? [],
    lost: input.lost ?? [],
    notes: input.notes ?? "",
  });
  const spending: LoopEvent[] = input.usage ? [{ type: "budget", usage: input.usage }] : [];
  task = recordFor(repo, task, { type: "outer-verdict", verdict }, ...spending);
  const stale = !current(verdict, task, situation.now.tree);
  if (!stale) task = recordFor(repo, task, ...await consequences(situation, task, input));
  return { task, stale, next: nextStep(await situate(repo)) };
}

/** Notes that a review gave no verdict, so that the stop gate does not ask for it again and again. */
export function recordReviewFailure(
  repo: Repo,
  task: Task,
  tree: string,
  why: string,
  usage: Partial<Usage> = {},
): Task {
  const failure: LoopEvent = { type: "review-failed", tree, why: oneLine(why, 600) };
  return recordFor(repo, task, failure, { type: "budget", usage });
}
