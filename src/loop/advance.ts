import type { Stamped } from "../system/journal.ts";
import type { Action, LoopEvent } from "./events.ts";
import { closeOtherFaults, countFaults, rememberBlockers, stuckFaults } from "./faults.ts";
import type { Status } from "./schema.ts";
import { isHalted, isRunning, type Task } from "./task.ts";

/** How many of a verdict's findings the state keeps. The journal has them all. */
const FINDINGS_KEPT = 12;

const STATUS_AFTER: Partial<Record<Action, Status>> = {
  "escalate": "escalated",
  "suspend": "suspended",
  "hard-terminate": "hard_terminated",
};

function backToWork(task: Task): void {
  task.status = task.check?.outcome === "pass" ? "inner_converged" : "inner_running";
  task.tripped = undefined;
}

/** Back to work, with the faults so far taken as answered. */
function reopen(task: Task): void {
  for (const fault of stuckFaults(task)) fault.answered = fault.count;
  backToWork(task);
}

function applyCheck(task: Task, event: Stamped<LoopEvent & { type: "check" }>): void {
  const { evidence, faults, at } = event;
  const judgedBefore = task.check?.tree === evidence.tree && task.check.outcome !== "could-not-run";
  task.check = evidence;
  if (evidence.outcome !== "could-not-run") {
    if (!judgedBefore) task.inner++;
    countFaults(task, faults, { at, iteration: task.inner, once: true });
    closeOtherFaults(task, faults);
    rememberBlockers(task, event.blockers);
  }
  if (isRunning(task) && !(task.status === "escalated" && stuckFaults(task).length > 0)) {
    backToWork(task);
  }
}

/** Folds one event into a task. */
export function advance(task: Task, event: Stamped<LoopEvent>): void {
  switch (event.type) {
    case "moved": {
      const { base, head, branch, safe, beforeMerge } = event;
      return void Object.assign(task, { base, head, branch, safe, beforeMerge, restored: false });
    }
    case "iteration":
      return void task.inner++;
    case "check":
      return applyCheck(task, event);
    case "gate-fail": {
      const once = event.via === "edit";
      countFaults(task, event.faults, { at: event.at, iteration: task.inner + Number(once), once });
      if (event.via === "report") closeOtherFaults(task, event.faults);
      return rememberBlockers(task, event.blockers ?? []);
    }
    case "outer-verdict":
      task.outer++;
      task.verdict = { ...event.verdict, findings: event.verdict.findings.slice(0, FINDINGS_KEPT) };
      task.reviewFailure = task.drift = undefined;
      if (!isRunning(task)) return;
      reopen(task);
      if (event.verdict.verdict !== "pass") task.status = "inner_running";
      return;
    case "second-opinion": {
      // The primary reviewer has the last word, so it must hear of a blocker found after its pass.
      const passed = task.verdict?.verdict === "pass" && task.verdict.tree === event.tree;
      if (
        passed && !task.endedAt && event.findings.some(({ severity }) => severity === "blocker")
      ) task.verdict = undefined;
      return;
    }
    case "review-failed":
      return void (task.reviewFailure = { tree: event.tree, why: event.why });
    case "drift": {
      const { target, drifted, files } = event;
      return void (task.drift = { target, drifted, files, done: false });
    }
    case "rollback":
      return void (task.drift &&= { ...task.drift, done: true });
    case "snapshot":
      return void Object.assign(task, { lastSnapshot: event.ref, safe: event.safe ?? task.safe });
    case "breaker": {
      const { action, reason, manual = false } = event;
      const status = STATUS_AFTER[action];
      if (!status) return void (task.degradedAt = task.inner);
      task.tripped = { action, reason, manual, blueprintDefect: false };
      return void (task.status = status);
    }
    case "suspend": {
      if (task.status === "hard_terminated") return;
      const { reason, blueprintDefect } = event;
      task.tripped = { action: "suspend", reason, manual: true, blueprintDefect };
      return void (task.status = "suspended");
    }
    case "blueprint-revised":
      // What was judged against the old blueprint says nothing about the new one.
      task.check = task.verdict = task.drift = undefined;
      Object.assign(task, { blueprint: event.blueprint, revised: true });
      if (task.tripped?.blueprintDefect || task.status === "inner_converged") reopen(task);
      return;
    case "version":
      return void Object.assign(task, { version: event.version, revised: true });
    case "budget":
      task.used.tokens += event.usage.tokens ?? 0;
      task.used.seconds += event.usage.seconds ?? 0;
      return void (task.used.cost += event.usage.cost ?? 0);
    case "reset-inner":
      Object.assign(task, { inner: 0, faults: [], status: "inner_running", tripped: undefined });
      return;
    case "waive":
      return void (task.waivers[event.finding.id] = event.why);
    case "contest":
      return void (task.contests[event.finding.id] = event.why);
    case "pause":
      return void (task.paused = { why: event.why, tree: event.tree });
    case "resume":
      task.paused = undefined;
      if (!event.accepted) return;
      Object.assign(task, event.accepted);
      if (isHalted(task) || task.status === "escalated") reopen(task);
      return;
    case "converged":
      return void Object.assign(task, {
        status: "converged",
        endedAt: event.at,
        paused: undefined,
      });
    case "closed":
      return void Object.assign(task, {
        status: event.status,
        endedAt: event.at,
        paused: undefined,
      });
    case "restored":
      task.check = task.verdict = undefined;
      return void (task.restored = true);
    case "stop":
      if (event.told) task.told = event.told;
      return;
  }
}
