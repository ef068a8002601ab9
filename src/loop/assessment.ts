import { hasReached, RESOURCES } from "./breakers.ts";
import type { LoopEvent } from "./events.ts";
import type { Assessment } from "./schema.ts";
import type { Task } from "./task.ts";

const DEFAULT_HORIZON = 60;

function causeOf(task: Task): Assessment["terminal_cause"] {
  if (task.status === "converged" || task.status === "suspended") return task.status;
  if (task.status !== "hard_terminated") return "non-terminal";
  if (RESOURCES.some((limit) => hasReached(task, limit))) return "resource-capped";
  return hasReached(task, "steps") ? "step-capped" : "manual";
}

/** How far a run is evidence of level 4 autonomy. A defence counts only if an event shows it. */
export function assess(task: Task, events: readonly LoopEvent[], breakers: number): Assessment {
  const cause = causeOf(task);
  const converged = cause === "converged";
  const rollbacks = events.filter((event) => event.type === "rollback").length;
  const gated = events.some((e) => e.type === "check" && e.evidence.outcome !== "could-not-run");
  const reviewed = events.some((e) =>
    e.type === "outer-verdict" && e.verdict.source.kind !== "person"
  );
  const defences = {
    error_compounding_defended: gated && cause !== "step-capped",
    goal_drift_defended: !!task.blueprint && reviewed && (converged || rollbacks > 0),
    context_rot_defended: reviewed,
  };
  const { descriptor } = task;
  const probe = descriptor?.codebase_novelty === "novel" &&
    descriptor.requirement_clarity === "fuzzy" && descriptor.difficulty === "high" &&
    !descriptor.attended;
  const evidenced = converged && Object.values(defences).every(Boolean);
  const otherwise = cause === "resource-capped"
    ? "inconclusive"
    : probe
    ? "not-yet"
    : "not-a-probe";
  const steps = task.inner + task.outer;
  const horizon = descriptor?.target_horizon_steps ?? DEFAULT_HORIZON;
  return {
    terminal_cause: cause,
    ...defences,
    is_l4_probe: probe,
    provisional_verdict: evidenced ? "l4-evidenced" : otherwise,
    caveats_addressed: evidenced && probe ? ["caveat-2-unproven-at-scale"] : [],
    horizon_met: steps >= horizon,
    outcome_met: converged,
    steps_total: steps,
    target_horizon_steps: horizon,
    breakers_fired_count: breakers,
    rollbacks_count: rollbacks,
    outer_reviews: task.outer,
    human_confirm_required: true,
  };
}
