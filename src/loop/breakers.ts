import type { Action, Limits } from "./events.ts";
import { stuckFaults } from "./faults.ts";
import { isRunning, type Task } from "./task.ts";

export interface Breaker {
  action: Action;
  reason: string;
}

export const RESOURCES = ["tokens", "seconds", "cost"] as const;
/** Past this share of a cap, a task that should narrow has no room left to do it. */
const NEARLY_SPENT = 0.8;

/** What a task has used of each limit that adds up. */
export const spent = (task: Task): Omit<Limits, "repeats"> => ({
  iterations: task.inner,
  steps: task.inner + task.outer,
  ...task.used,
});

export const hasReached = (task: Task, limit: keyof ReturnType<typeof spent>, share = 1): boolean =>
  task.limits[limit] > 0 && spent(task)[limit] >= task.limits[limit] * share;

/** The first breaker that applies, in the order of their priority. */
export function breakerOf(task: Task): Breaker {
  if (task.implicit) return { action: "ok", reason: "an implicit task has no breakers" };
  if (!isRunning(task)) {
    const { tripped } = task;
    return tripped && !tripped.manual && !task.endedAt
      ? { action: tripped.action, reason: tripped.reason }
      : { action: "ok", reason: `no active loop (status=${task.status})` };
  }
  const used = (limit: keyof ReturnType<typeof spent>) =>
    `${limit} at ${+spent(task)[limit].toFixed(2)} of ${task.limits[limit]}`;

  const capped = (["steps", ...RESOURCES] as const).find((limit) => hasReached(task, limit));
  if (capped) return { action: "hard-terminate", reason: `a cap was reached: ${used(capped)}` };
  const [stuck] = stuckFaults(task);
  if (stuck) {
    return {
      action: "escalate",
      reason: `the same fault ${stuck.count} times: ${stuck.fingerprint}`,
    };
  }
  if (!hasReached(task, "iterations")) return { action: "ok", reason: "within all limits" };
  const low = RESOURCES.find((limit) => hasReached(task, limit, NEARLY_SPENT));
  return low
    ? { action: "suspend", reason: `${used("iterations")}, and ${used(low)}` }
    : { action: "degrade", reason: `${used("iterations")}: split the task or narrow its target` };
}
