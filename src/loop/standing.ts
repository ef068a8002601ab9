import type { Outcome } from "../findings/schema.ts";
import { breakerOf, spent } from "./breakers.ts";
import { isConverged, nextStep, statusOn } from "./next.ts";
import { isReviewing } from "./reviewing.ts";
import type { Situation } from "./situation.ts";
import { current, openQuestions, type Task } from "./task.ts";

type RingState = Outcome | "stale" | "none";

function ringsOf({ repo, now: { tree } }: Situation, task: Task) {
  const check = current(task.check, task, tree);
  const verdict = current(task.verdict, task, tree);
  const inner: RingState = check?.outcome ?? (task.check ? "stale" : "none");
  const unjudged = task.reviewFailure?.tree === tree
    ? "could-not-run"
    : task.verdict
    ? "stale"
    : "none";
  const outer: RingState = verdict ? verdict.verdict === "pass" ? "pass" : "fail" : unjudged;
  return {
    inner: {
      state: inner,
      blockers: check?.blockers ?? 0,
      questions: openQuestions(task, tree).length,
    },
    outer: { state: outer, verdict: task.verdict?.verdict ?? null, reviewing: isReviewing(repo) },
  };
}

function limitsOf(task: Task): Record<string, { used: number; cap: number }> {
  const repeats = Math.max(0, ...task.faults.map((f) => f.open ? f.count - f.answered : 0));
  const used = { ...spent(task), repeats };
  const names = Object.keys(used) as (keyof typeof used)[];
  return Object.fromEntries(
    names.map((
      name,
    ) => [name, { used: +used[name].toFixed(name === "cost" ? 2 : 0), cap: task.limits[name] }]),
  );
}

/** Where things stand for the present tree. A task that ended is shown only if its rings passed. */
export function standingOf(situation: Situation) {
  const { state, now, parked } = situation;
  const last = state.task?.status.endsWith("converged") ? state.task : undefined;
  const task = situation.task ?? last;
  const next = nextStep(situation);
  return {
    task: task?.id ?? null,
    status: task ? statusOn(task, now.tree) : null,
    converged: isConverged(situation),
    next: next.text,
    step: next.kind,
    open: situation.task !== undefined,
    implicit: task?.implicit ?? false,
    paused: task?.paused?.why ?? null,
    parked,
    tree: now.tree,
    base: task?.base ?? null,
    blueprint: task?.blueprint?.path ?? null,
    ...task ? ringsOf(situation, task) : { inner: null, outer: null },
    breaker: task ? breakerOf(task) : null,
    limits: task ? limitsOf(task) : {},
  };
}

export type Standing = ReturnType<typeof standingOf>;
