import { findRepo, statePath } from "../../git/repo.ts";
import type { Action } from "../../loop/events.ts";
import { STATUSES, VERDICTS } from "../../loop/names.ts";
import { openTask } from "../../loop/state.ts";
import { readState, requireTask } from "../../loop/store.ts";
import { isHalted, type Task } from "../../loop/task.ts";
import { badInput, describeFailure, EXIT, Failure, refused } from "../../system/errors.ts";
import { command, type Table } from "../command.ts";
import { OPENING_OPTIONS, openingOf, rootRelative } from "./opening.ts";
import { recordHere } from "./state-counting.ts";

// These verbs read the worktree, so they load that code only when they run.
const control = () => import("../../loop/control.ts");
const situation = async () => (await import("../../loop/situation.ts")).situate(findRepo());

const BY_REQUEST = "by request";

function startedTask(): Task {
  const task = openTask(readState(findRepo()));
  return requireTask(task?.implicit ? undefined : task);
}

function trip(action: Action, reason: string): Task {
  const task = startedTask();
  if (action === "escalate" && isHalted(task)) {
    throw refused(`The task is ${task.status}`, "dualring status");
  }
  return recordHere({ type: "breaker", action, reason, manual: true });
}

function suspend(reason: string, blueprintDefect: boolean): Task {
  startedTask();
  return recordHere({ type: "suspend", reason, blueprintDefect });
}

const mark = (verb: string, summary: string, action: Action) =>
  command({
    summary,
    example: `dualring loop-state ${verb}`,
    options: { reason: { value: "TEXT", help: "why" } },
    run: (_, { reason = BY_REQUEST }) => ({
      json: { status: trip(action, reason).status, reason },
    }),
  });

async function setStatus(status: string): Promise<Task> {
  switch (status) {
    case "inner_running":
      return await (await control()).resumeTask(await situation());
    case "escalated":
      return trip("escalate", BY_REQUEST);
    case "suspended":
      return suspend(BY_REQUEST, false);
    case "hard_terminated":
      return trip("hard-terminate", BY_REQUEST);
    case "skipped":
      return (await (await control()).closeTask(await situation(), "skipped", BY_REQUEST)).task;
    case "inner_converged":
    case "converged":
      throw refused(`${status} follows from evidence, and cannot be set`, "dualring status");
    default:
      throw badInput(
        `There is no status ${JSON.stringify(status)}`,
        `use one of ${STATUSES.join(", ")}`,
      );
  }
}

export const steeringVerbs: Table = {
  "init": command({
    summary: "Open a task, as `start` does",
    example: "dualring loop-state init --task-id add-login --step-cap 50",
    options: {
      "task-id": { value: "NAME", help: "the task's name (task)" },
      "blueprint-ref": { value: "FILE", help: "its frozen blueprint" },
      "blueprint-version": { value: "V", help: "the version to record, in place of the file's" },
      ...OPENING_OPTIONS,
    },
    async run(_, options) {
      const repo = findRepo();
      await (await import("../../loop/start.ts")).startTask(repo, {
        ...openingOf(options["task-id"] ?? "task", options),
        blueprint: options["blueprint-ref"] && rootRelative(repo, options["blueprint-ref"]),
        blueprintVersion: options["blueprint-version"],
      });
      return { json: { ok: true, state_file: statePath(repo, "journal.jsonl") } };
    },
  }),
  "record-outer": command({
    summary: "Record a verdict on the present tree, and act on it (a person's decision)",
    details: "A pass settles every open question.",
    example: 'dualring loop-state record-outer --verdict pass --notes "Read it myself"',
    options: {
      verdict: { value: "VERDICT", choices: VERDICTS, required: true, help: "the verdict" },
      findings: { value: "N", type: "count", help: "how many findings there were" },
      notes: { value: "TEXT", help: "what the builder should know" },
    },
    async run(_, { verdict, findings: count, notes }) {
      const { repo, now } = await situation();
      const { recordVerdict } = await import("../../loop/verdict.ts");
      const source = { kind: "person" } as const;
      const { task, next } = await recordVerdict(repo, {
        verdict,
        tree: now.tree,
        source,
        count,
        notes,
      });
      return { json: { outer_iterations: task.outer, last_verdict: verdict, next: next.text } };
    },
  }),
  "mark-converged": command({
    summary: "Converge the task, as `done` does: only on evidence",
    example: "dualring loop-state mark-converged",
    async run() {
      const repo = findRepo();
      try {
        const { task } = await (await import("../../loop/done.ts")).converge(repo);
        return { json: { status: task.status } };
      } catch (error) {
        if (!(error instanceof Failure && error.kind === "refused")) throw error;
        const status = readState(repo).task?.status ?? null;
        return {
          json: { status, refused: true, error: describeFailure(error) },
          exit: EXIT.refused,
        };
      }
    },
  }),
  "mark-escalation": mark("mark-escalation", "Make a review the next step", "escalate"),
  "mark-hard-terminated": mark(
    "mark-hard-terminated",
    "Terminate the task; edits are denied",
    "hard-terminate",
  ),
  "mark-suspend": command({
    summary: "Suspend the task for a person; edits are denied",
    example: 'dualring loop-state mark-suspend --blueprint-defect --reason "AC-2 contradicts AC-1"',
    options: {
      "reason": { value: "TEXT", help: "why" },
      "blueprint-defect": { help: "the blueprint is at fault" },
    },
    run: (_, { reason = BY_REQUEST, "blueprint-defect": defect }) => (
      { json: { status: suspend(reason, defect).status, is_blueprint_defect: defect } }
    ),
  }),
  "set-status": command({
    summary: "Set a status that needs no evidence (a person's decision)",
    example: "dualring loop-state set-status inner_running",
    operands: ["<status>"],
    run: async ([status]) => ({ json: { status: (await setStatus(status)).status } }),
  }),
  "set-blueprint-version": command({
    summary: "Pin the task's blueprint again, under a new version (a person's decision)",
    example: "dualring loop-state set-blueprint-version v2",
    operands: ["<version>"],
    async run([version]) {
      const { blueprint } = startedTask();
      if (blueprint) await (await control()).reviseBlueprint(findRepo(), blueprint.path, version);
      else recordHere({ type: "version", version });
      return { json: { blueprint_version: version } };
    },
  }),
  "set-blueprint-ref": command({
    summary: "Pin the task to another frozen blueprint (a person's decision)",
    example: "dualring loop-state set-blueprint-ref docs/intent-blueprints/login-v2.blueprint.md",
    operands: ["<file>"],
    async run([file]) {
      startedTask();
      const repo = findRepo();
      const task = await (await control()).reviseBlueprint(repo, rootRelative(repo, file));
      return { json: { blueprint_ref: task.blueprint?.path } };
    },
  }),
};
