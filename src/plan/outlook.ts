import { oneLine, plural, shellWord, someOf } from "../system/text.ts";
import { frontier } from "./frontier.ts";
import { type Item, type ItemStatus, MAX_BLOCKS, type Plan, progressOf } from "./state.ts";
import { nameOf } from "./store.ts";

export interface Breaker {
  action: "ok" | "suspend" | "hard-terminate";
  reason: string;
  fix?: string;
}

export function breakerOf({ items, maxItems, blocksInARow }: Plan): Breaker {
  if (maxItems > 0 && items.length > maxItems) {
    return {
      action: "hard-terminate",
      reason: `the plan has ${items.length} items, and the cap is ${maxItems}`,
      fix: `split it, or raise the cap: dualring plan sync --max-items ${items.length}`,
    };
  }
  if (blocksInARow < MAX_BLOCKS) return { action: "ok", reason: "within all limits" };
  return {
    action: "suspend",
    reason: `${blocksInARow} blocks in a row`,
    fix: "a person looks at the causes (`dualring plan aggregate`) and runs: dualring plan resume",
  };
}

export function countsOf({ items }: Plan): Record<ItemStatus, number> {
  const counts = { pending: 0, in_progress: 0, converged: 0, blocked: 0, skipped: 0 };
  for (const { status } of items) counts[status]++;
  return counts;
}

export function statusOf(plan: Plan): "chaining" | "done" | "suspended" | "hard_terminated" {
  if (plan.items.every((item) => progressOf(item) === "done" || item.status === "skipped")) {
    return "done";
  }
  const { action } = breakerOf(plan);
  return action === "ok" ? "chaining" : action === "suspend" ? "suspended" : "hard_terminated";
}

export function summaryOf(plan: Plan): string {
  const { converged, ...rest } = countsOf(plan);
  const unmerged = plan.items.filter((item) => item.unmerged).length;
  const others = Object.entries({ ...rest, "not merged": unmerged }).filter(([, n]) => n > 0)
    .map(([status, n]) => `, ${n} ${status.replace("_", " ")}`).join("");
  const name = oneLine(nameOf(plan.path));
  return `${name}: ${converged} of ${plan.items.length} converged${others} (${statusOf(plan)})`;
}

export const undecided = (item: Item) =>
  item.decisions.filter(({ deferred, resolution }) => !deferred && !resolution);

export const planCommand = (verb: string, ...words: string[]): string =>
  `dualring plan ${[verb, ...words.map(shellWord)].join(" ")}`;

export const resolveCommand = (item: Item, decision: string): string =>
  `${planCommand("resolve-odp", item.id, decision)} --resolution TEXT`;

/** What is open, what can start, and what waits. */
export function outlookOf(plan: Plan) {
  const running = plan.items.filter(({ status }) => status === "in_progress");
  const unmerged = plan.items.filter((item) => item.unmerged);
  return { running, unmerged, ...frontier(plan.items, progressOf) };
}

const idsOf = (items: readonly Item[]) => someOf(items.map(({ id }) => id));

const COMMIT_ADVICE: Record<string, string> = {
  "auto-per-stage": " Commit the work: one commit for each logical change, not for each item.",
  "manual": " The person commits the work.",
};

function whenStalled(plan: Plan, waiting: readonly unknown[]): string {
  const closed = plan.items.filter((item) => progressOf(item) === "closed");
  const retry = closed.find(({ status, halted }) => status === "blocked" && !halted);
  const stuck = waiting.length > 0 ? `${plural(waiting.length, "item")} cannot run. ` : "";
  return `Stalled: ${idsOf(closed)} did not converge. ${stuck}` +
    (retry ? `Try again with \`${planCommand("claim", retry.id)}\`, or a` : "A") +
    " person reopens items with `dualring plan resume <item>`.";
}

/** The one thing to do next, with its command. */
export function nextStepOf(plan: Plan, outlook = outlookOf(plan)): string {
  const { running, unmerged, ready, waiting } = outlook;
  if (statusOf(plan) === "done") {
    return `No item is left.${COMMIT_ADVICE[plan.commitPolicy] ?? ""}`;
  }
  const [open] = running;
  if (open) {
    const where = open.attempt?.worktree ? ` in ${open.attempt.worktree}` : "";
    return `Finish ${open.id}${where}: \`dualring check\`, \`dualring review\`, then ` +
      `\`${planCommand("complete", open.id)}\`.`;
  }
  if (unmerged.length > 0) return `Bring in ${idsOf(unmerged)}: \`dualring plan merge\`.`;
  const { action, reason, fix } = breakerOf(plan);
  if (action !== "ok") return `The plan is stopped: ${reason}. To go on, ${fix}`;
  const [first] = ready;
  if (!first) return whenStalled(plan, waiting);
  const [decision] = undecided(first);
  if (decision) {
    const question = decision.question ? ` (${oneLine(decision.question)})` : "";
    return `${first.id} needs a decision${question}: \`${resolveCommand(first, decision.id)}\`.`;
  }
  const beside = ready.length > 1 ? ` These can run beside it: ${idsOf(ready.slice(1))}.` : "";
  const title = first.title ? ` (${oneLine(first.title, 120)})` : "";
  return `Next: \`${planCommand("claim", first.id)}\`${title}.${beside}`;
}
