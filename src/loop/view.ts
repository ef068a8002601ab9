import type { Stamped } from "../system/journal.ts";
import type { LoopEvent } from "./events.ts";
import { stuckFaults } from "./faults.ts";
import { summaryOf } from "./summary.ts";
import type { Task } from "./task.ts";

export const budgetView = ({ used, limits }: Task) => ({
  token_used: used.tokens,
  token_cap_T: limits.tokens,
  elapsed_seconds: Math.floor(used.seconds),
  time_cap_W: limits.seconds,
  cost_used: used.cost,
  cost_cap_C: limits.cost,
});

/** A task as `loop-state get` prints it. Scripts rely on these names. */
export function stateView(task: Task, events: readonly Stamped<LoopEvent>[]) {
  const { blueprint, tripped, limits } = task;
  return {
    task_id: task.id,
    task_started_at: task.startedAt,
    task_ended_at: task.endedAt ?? null,
    implicit: task.implicit,
    goal: task.goal ?? null,
    files: task.files,
    blueprint_ref: blueprint?.path ?? null,
    blueprint_version: blueprint?.version ?? task.version ?? "v0",
    upstream: task.upstream ?? null,
    status: task.status,
    paused: task.paused?.why ?? null,
    step_cap_S: limits.steps,
    commit_policy: task.commitPolicy,
    inner: {
      iteration: task.inner,
      cap_M: limits.iterations,
      thrash_N: limits.repeats,
      last_snapshot: task.lastSnapshot ?? null,
      fingerprint_log: task.faults.map(({ fingerprint, count, last_at }) => ({
        fingerprint,
        count,
        last_at,
      })),
    },
    outer: { iterations: task.outer, last_verdict: task.verdict?.verdict ?? null },
    budget: budgetView(task),
    escalation: tripped?.action === "escalate"
      ? {
        reason: tripped.reason,
        fingerprints: stuckFaults(task).map((fault) => fault.fingerprint),
      }
      : null,
    suspend: tripped?.action === "suspend"
      ? {
        reason: tripped.reason,
        diagnosis: summaryOf(task),
        is_blueprint_defect: tripped.blueprintDefect,
      }
      : null,
    blueprint_revision: task.revised
      ? { new_version: blueprint?.version ?? task.version, new_ref: blueprint?.path ?? null }
      : null,
    task: task.descriptor ?? null,
    evidence: { base: task.base, inner: task.check ?? null, outer: task.verdict ?? null },
    waivers: task.waivers,
    contests: task.contests,
    events: events.map(({ at, type, iteration = 0, ...detail }) => ({
      at,
      type,
      iteration,
      detail,
    })),
  };
}
