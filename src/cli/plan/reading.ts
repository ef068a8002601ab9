import { breakerOf, summaryOf } from "../../plan/outlook.ts";
import type { Item } from "../../plan/state.ts";
import { findHome, journalOf, requirePlan } from "../../plan/store.ts";
import { aggregateView, stateView } from "../../plan/views.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { command } from "../command.ts";

const EVENTS_SHOWN = 500;

export const checkBreaker = command({
  summary: "Say whether the plan may go on: ok, suspend or hard-terminate",
  example: "dualring plan check-breaker",
  run() {
    const json = breakerOf(requirePlan(findHome()));
    return {
      json,
      text: `${json.action}: ${json.reason}${json.fix ? `\n  fix: ${json.fix}` : ""}`,
    };
  },
});

function describe({ id, status, unmerged, title, reason, attempt, proof, kept }: Item): string {
  const notes = [title, reason && `(${reason})`, attempt?.worktree ?? proof?.ref ?? kept];
  return `${(unmerged ? "not merged" : status).padEnd(12)}${id}  ${oneLine(notes.join(" "), 400)}`;
}

export const aggregate = command({
  summary: "List every item with its outcome, its evidence and where its work is",
  example: "dualring plan aggregate --json",
  run() {
    const plan = requirePlan(findHome());
    const { leftover } = plan;
    const left = leftover ? [`Left unreviewed by ${leftover.item}: ${someOf(leftover.files)}`] : [];
    const text = [...plan.items.map(describe), ...left, summaryOf(plan)].join("\n");
    return { json: aggregateView(plan), text };
  },
});

export const summary = command({
  summary: "Say in one line where the plan stands",
  example: "dualring plan summary",
  run() {
    const text = summaryOf(requirePlan(findHome()));
    return { json: { summary: text }, text };
  },
});

export const get = command({
  summary: "Print the plan's state and its latest events",
  example: "dualring plan get",
  run() {
    const home = findHome();
    const plan = requirePlan(home);
    const events = journalOf(home, plan.path).recent(undefined, EVENTS_SHOWN)
      .map((event) => event.type === "loaded" ? { ...event, items: event.items.length } : event);
    return { json: { ...stateView(plan), events } };
  },
});
