import type { Stamped } from "../system/journal.ts";
import type { Node, Progress } from "./frontier.ts";

export const DEFAULT_MAX_ITEMS = 50;
/** This many blocks in a row suspend a plan. */
export const MAX_BLOCKS = 3;

export interface Decision {
  id: string;
  /** It need not be settled before the item is claimed. */
  deferred: boolean;
  question?: string | undefined;
  resolution?: string | undefined;
  defaulted?: boolean | undefined;
}

/** An item as the queue states it. */
export interface Definition extends Node {
  seq: number;
  line: number;
  title?: string | undefined;
  scope?: string | undefined;
  source?: string | undefined;
  done?: string | undefined;
  blueprint?: string | undefined;
  subset: string[];
  group?: string | undefined;
  decisions: Decision[];
  hetero: boolean;
  producer?: string | undefined;
}

export interface Queue {
  planRef?: string | undefined;
  /** For items that name a subset and no blueprint of their own. */
  blueprint?: string | undefined;
  producer?: string | undefined;
  maxItems?: number | undefined;
  items: Definition[];
}

/** One try at an item: a task of the loop. */
export interface Attempt {
  /** When its task opened, which tells it from any other task of that name. */
  task: string;
  base: string;
  /** Relative to the plan's root. Absent if the work is done right there. */
  worktree?: string | undefined;
}

/** What an item converged on. */
export interface Proof {
  base: string;
  tree: string;
  runRecord: string;
  /** A commit that holds the item's change, if it was made in a worktree. */
  ref?: string | undefined;
}

export type ItemStatus = "pending" | "in_progress" | "converged" | "blocked" | "skipped";

export interface Item extends Definition {
  status: ItemStatus;
  attempts: number;
  attempt?: Attempt | undefined;
  proof?: Proof | undefined;
  /** It converged in a worktree, and the plan's checkout does not have its work yet. */
  unmerged?: boolean | undefined;
  /** Why it was blocked, each time. */
  causes: string[];
  reason?: string | undefined;
  /** The ref that keeps the work of a skipped item. */
  kept?: string | undefined;
  /** A breaker had stopped its task, so only a person may start it again. */
  halted?: boolean | undefined;
}

/** What a blocked or skipped item left in the plan's checkout. The next item there answers for it. */
export interface Leftover {
  item: string;
  base: string;
  files: string[];
}

export interface Settings {
  /** Root-relative. */
  path: string;
  /** The queue's frozen content, and the entries that its record had. */
  digest: string;
  seals: string[];
  planRef?: string | undefined;
  blueprint?: string | undefined;
  maxItems: number;
  commitPolicy: string;
  upstream?: Record<string, unknown> | undefined;
}

export interface Plan extends Settings {
  startedAt: string;
  items: Item[];
  blocksInARow: number;
  leftover?: Leftover | undefined;
}

export type PlanEvent =
  | { type: "loaded"; settings: Settings; items: Definition[] }
  | { type: "claimed"; id: string; attempt: Attempt }
  | { type: "converged"; id: string; proof: Proof }
  | { type: "merged"; id: string }
  | {
    type: "blocked" | "skipped";
    id: string;
    why: string;
    base?: string | undefined;
    halted: boolean;
    leftover?: Leftover | undefined;
    kept?: string | undefined;
  }
  | { type: "resolved"; id: string; decision: string; resolution: string; defaulted: boolean }
  | { type: "resumed"; ids: string[] };

export const emptyPlan = (): Plan => ({
  ...{ path: "", digest: "", seals: [], maxItems: DEFAULT_MAX_ITEMS, commitPolicy: "" },
  ...{ startedAt: "", items: [], blocksInARow: 0 },
});

const indexes = new WeakMap<Item[], Map<string, Item>>();

export function itemOf({ items }: Plan, id: string): Item | undefined {
  if (!indexes.has(items)) indexes.set(items, new Map(items.map((item) => [item.id, item])));
  return indexes.get(items)?.get(id);
}

export function progressOf({ status, unmerged }: Item): Progress {
  if (status === "in_progress" || unmerged) return "running";
  return status === "converged" ? "done" : status === "pending" ? "pending" : "closed";
}

/** An item's new definition with the progress and the decisions of its old one. */
function reloaded(definition: Definition, old: Item | undefined): Item {
  const { status = "pending", attempts = 0, causes = [] } = old ?? {};
  const { attempt, proof, unmerged, reason, kept, halted } = old ?? {};
  const decisions = definition.decisions.map((decision) => {
    const { resolution, defaulted } = old?.decisions.find(({ id }) => id === decision.id) ?? {};
    return decision.resolution ? decision : { ...decision, resolution, defaulted };
  });
  const progress = { status, attempts, causes, attempt, proof, unmerged, reason, kept, halted };
  return { ...definition, decisions, ...progress };
}

export function apply(plan: Plan, event: Stamped<PlanEvent>): void {
  if (event.type === "loaded") {
    const items = event.items.map((item) => reloaded(item, itemOf(plan, item.id)));
    const cleared = { planRef: undefined, blueprint: undefined, upstream: undefined };
    Object.assign(plan, cleared, event.settings, { items, startedAt: plan.startedAt || event.at });
    return;
  }
  if (event.type === "resumed") {
    plan.blocksInARow = 0;
    for (const id of event.ids) {
      Object.assign(itemOf(plan, id) ?? {}, { status: "pending", halted: undefined });
    }
    return;
  }
  const item = itemOf(plan, event.id);
  if (!item) throw new Error("no such item");
  switch (event.type) {
    case "claimed":
      Object.assign(item, { status: "in_progress", attempt: event.attempt, reason: undefined });
      item.proof = item.unmerged = undefined;
      item.attempts++;
      if (!event.attempt.worktree) plan.leftover = undefined;
      return;
    case "converged":
      Object.assign(item, { status: "converged", proof: event.proof });
      item.unmerged = item.attempt?.worktree ? true : undefined;
      plan.blocksInARow = 0;
      return;
    case "merged":
      item.unmerged = item.attempt = undefined;
      return;
    case "resolved": {
      const { resolution, defaulted } = event;
      const decision = item.decisions.find(({ id }) => id === event.decision);
      return void Object.assign(decision ?? {}, { resolution, defaulted });
    }
    case "blocked":
    case "skipped":
      Object.assign(item, { status: event.type, reason: event.why, kept: event.kept });
      item.halted ||= event.halted;
      item.unmerged = item.proof = undefined;
      item.attempt = event.type === "blocked" && item.attempt?.worktree
        ? { ...item.attempt, base: event.base ?? item.attempt.base }
        : undefined;
      if (event.type === "blocked") item.causes.push(event.why);
      plan.blocksInARow = event.type === "blocked" ? plan.blocksInARow + 1 : 0;
      plan.leftover = event.leftover ?? plan.leftover;
  }
}
