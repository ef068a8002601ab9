import { describeFindings } from "../findings/describe.ts";
import { oneLine, pathArgument, plural, shellWord, someOf } from "../system/text.ts";
import type { Verdict } from "./events.ts";
import type { Status } from "./schema.ts";
import type { Situation } from "./situation.ts";
import { current, isHalted, openQuestions, type Task } from "./task.ts";

export interface Step {
  /** `person`: only a person can move the task on. `none`: nothing is left to do. */
  kind: "start" | "check" | "fix" | "review" | "rollback" | "done" | "person" | "none";
  /** A sentence or a few, with the command to run. */
  text: string;
}

const step = (kind: Step["kind"], text: string): Step => ({ kind, text });

const findingsIn = ({ findings, notes }: Verdict): string =>
  findings.length > 0
    ? `\n${describeFindings(findings, 1100)}`
    : notes && ` ${oneLine(notes, 600)}`;

/** Tells the builder what its last attempt lost, so that it does not take the same path again. */
export function reversePrompt(verdict: Verdict): string {
  const lost = verdict.lost.length > 0 ? someOf(verdict.lost, 8) : "the intent";
  return `The last attempt lost ${lost}. Build it again by another path, then run ` +
    `\`dualring check\`.${findingsIn(verdict)}`;
}

function whenHalted(task: Task): Step {
  const why = oneLine(task.tripped?.reason ?? "by request", 500);
  if (task.tripped?.blueprintDefect && task.blueprint) {
    const file = shellWord(pathArgument(task.blueprint.path));
    return step(
      "person",
      `The task is suspended (${why}). A person runs \`dualring blueprint revise ${file}\`, ` +
        "corrects it and freezes it again, or `dualring resume` to go on as it is.",
    );
  }
  const state = task.status === "suspended" ? "suspended" : "terminated";
  return step(
    "person",
    `The task is ${state} (${why}). A person runs \`dualring resume\` or \`dualring abandon\`.`,
  );
}

function afterVerdict(task: Task, verdict: Verdict, tree: string): Step {
  if (verdict.verdict === "pass") {
    const open = openQuestions(task, tree);
    return open.length === 0 ? step("done", "Both rings passed. Run `dualring done`.") : step(
      "review",
      `No review has ruled on ${plural(open.length, "question")} (${someOf(open)}). ` +
        "Run `dualring review`.",
    );
  }
  if (task.drift && !task.drift.done) {
    const { target, drifted, files } = task.drift;
    return step(
      "rollback",
      `The review said ${verdict.verdict}. Roll back with \`dualring snapshot restore ${target}\`, ` +
        `which changes ${someOf(files) || "nothing"}; this tree is kept as snapshot ${drifted}. ` +
        reversePrompt(verdict),
    );
  }
  return step(
    "fix",
    `The review said ${verdict.verdict}. Fix what it found, then run \`dualring check\`.` +
      findingsIn(verdict),
  );
}

function whileRunning(task: Task, tree: string): Step {
  const check = current(task.check, task, tree);
  const verdict = current(task.verdict, task, tree);
  if (task.status === "escalated" && !verdict) {
    return step(
      "review",
      `Escalated: ${oneLine(task.tripped?.reason ?? "")}. Run \`dualring review\` for a diagnosis.`,
    );
  }
  if (verdict && verdict.verdict !== "pass") return afterVerdict(task, verdict, tree);
  if (!check && task.drift?.done && task.verdict) {
    return step(
      "fix",
      `Rolled back; the drifted tree is snapshot ${task.drift.drifted}. ${
        reversePrompt(task.verdict)
      }`,
    );
  }
  if (!check) {
    const since = task.verdict && !verdict ? "check, so the review is stale too" : "check";
    const stale = task.check
      ? `The tree changed after the last ${since}.`
      : "The gates have not run.";
    return step("check", `${stale} Run \`dualring check\`.`);
  }
  if (check.outcome === "fail") {
    const narrow = task.degradedAt === undefined
      ? ""
      : " This is taking many rounds: narrow the task.";
    return step(
      "fix",
      `Fix ${plural(check.blockers, "blocker")}, then run \`dualring check\`.${narrow}`,
    );
  }
  if (check.outcome === "could-not-run") {
    return step(
      "check",
      "A gate could not run. Repair what `dualring check` names, and run it again.",
    );
  }
  if (task.implicit) {
    return step(
      "none",
      "The gates passed. For a review too, run `dualring start <task> --goal TEXT`.",
    );
  }
  if (check.deferred) return step("check", "The slow gates have not run. Run `dualring check`.");
  if (verdict) return afterVerdict(task, verdict, tree);
  const stale = task.verdict ? "the last review was of another tree" : "there is no review yet";
  return step(
    "review",
    `The gates passed, and ${stale}. Run \`dualring review\` (allow it 10 minutes).`,
  );
}

/** Whether the last task converged on the very tree that is here now. */
export const isConverged = ({ state: { task }, now }: Situation): boolean =>
  task?.status === "converged" && task.verdict?.tree === now.tree;

/** The one thing to do next. */
export function nextStep(situation: Situation): Step {
  const { task, state, now } = situation;
  if (!task) {
    if (isConverged(situation)) return step("none", "Nothing: the task converged on this tree.");
    const stale = state.task?.status === "converged"
      ? "The tree changed after the task converged. "
      : "";
    return step("start", `${stale}Open a task with \`dualring start <task> --goal TEXT\`.`);
  }
  if (situation.parked) {
    return step(
      "person",
      `The task is parked. Go back with \`git switch ${shellWord(task.branch ?? "")}\`, or bring ` +
        `it to a branch that grew out of that one with \`dualring start ${shellWord(task.id)}\`.`,
    );
  }
  return isHalted(task) ? whenHalted(task) : whileRunning(task, now.tree);
}

/** A task's status for the present tree: green gates on an earlier one do not count. */
export function statusOn(task: Task, tree: string): Status {
  const stale = !task.endedAt && current(task.check, task, tree)?.outcome !== "pass";
  return task.status === "inner_converged" && stale ? "inner_running" : task.status;
}
