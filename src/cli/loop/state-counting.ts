import { normaliseFault } from "../../findings/finding.ts";
import { findRepo } from "../../git/repo.ts";
import { breakerOf } from "../../loop/breakers.ts";
import type { LoopEvent } from "../../loop/events.ts";
import { openTask } from "../../loop/state.ts";
import { recordIf, requireTask } from "../../loop/store.ts";
import { summaryOf } from "../../loop/summary.ts";
import type { Task } from "../../loop/task.ts";
import { budgetView } from "../../loop/view.ts";
import { badInput } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { command, type Table } from "../command.ts";

/** Records an event for the open task, or with `ended` for the last one too. */
export function recordHere(event: LoopEvent, { ended = false } = {}): Task {
  const state = recordIf(findRepo(), (now) => {
    requireTask(ended ? now.task : openTask(now));
    return [event];
  });
  return requireTask(state.task);
}

function countFault(via: "report" | "note", given: string) {
  const fingerprint = normaliseFault(oneLine(given, 500));
  if (!fingerprint) throw badInput("The fingerprint is empty", "give it as FILE:TOOL:MESSAGE");
  return {
    fingerprint,
    task: recordHere({ type: "gate-fail", via, faults: [fingerprint] }, { ended: true }),
  };
}

export const countingVerbs: Table = {
  "bump-iteration": command({
    summary: "Count an iteration; `check` does that by itself",
    example: "dualring loop-state bump-iteration",
    run: () => ({ json: { iteration: recordHere({ type: "iteration" }).inner } }),
  }),
  "record-fingerprint": command({
    summary: "Count a fault",
    example: "dualring loop-state record-fingerprint 'app.py:ruff:F821 undefined name'",
    operands: ["<fingerprint>"],
    run: ([given]) => ({ json: { fingerprint: countFault("note", given).fingerprint } }),
  }),
  "gate-fail": command({
    summary: "Count a fault as the one that fails now, and evaluate the breakers",
    example: "dualring loop-state gate-fail 'app.py:ruff:F821 undefined name'",
    operands: ["<fingerprint>"],
    run([given]) {
      const { fingerprint, task } = countFault("report", given);
      return { json: { recorded: fingerprint, ...breakerOf(task), summary: summaryOf(task) } };
    },
  }),
  "add-budget": command({
    summary: "Add to what the task has used",
    example: "dualring loop-state add-budget --tokens 12000 --cost 0.15",
    options: {
      tokens: { value: "N", type: "count", help: "tokens" },
      seconds: { value: "N", type: "number", help: "working time" },
      cost: { value: "USD", type: "number", help: "cost" },
    },
    run: (_, { tokens = 0, seconds = 0, cost = 0 }) => (
      {
        json: {
          budget: budgetView(recordHere({ type: "budget", usage: { tokens, seconds, cost } })),
        },
      }
    ),
  }),
  "reset-inner": command({
    summary: "Zero the iterations and faults (a person's decision)",
    example: "dualring loop-state reset-inner",
    run: () => ({ json: { reset: recordHere({ type: "reset-inner" }).inner === 0 } }),
  }),
  "set-snapshot": command({
    summary: "Note a ref as the latest snapshot",
    example: "dualring loop-state set-snapshot refs/heads/backup",
    operands: ["<ref>"],
    run: ([ref]) => ({
      json: { last_snapshot: recordHere({ type: "snapshot", ref }).lastSnapshot },
    }),
  }),
  "mark-rollback": command({
    summary: "Note a rollback that was made by hand",
    example: "dualring loop-state mark-rollback --lost-uc UC-2",
    options: { "lost-uc": { value: "ID", help: "the use case that was lost" } },
    run(_, { "lost-uc": lost }) {
      recordHere({ type: "rollback", lost: lost ? [lost] : [] });
      return { json: { rollback: true, lost_uc: lost ?? null } };
    },
  }),
};
