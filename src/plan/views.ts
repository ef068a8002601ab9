import { countsOf, statusOf } from "./outlook.ts";
import { type Item, MAX_BLOCKS, type Plan } from "./state.ts";
import { nameOf } from "./store.ts";

/** An item under the names that the queue uses, with its progress. */
export const itemView = (item: Item) => ({
  item_id: item.id,
  seq: item.seq,
  title: item.title,
  scope: item.scope,
  source_location: item.source,
  dod_ref: item.done,
  depends_on: item.dependsOn,
  files: item.files,
  blueprint: item.blueprint,
  blueprint_subset: item.subset,
  parallel_group: item.group,
  open_decisions: item.decisions.map(({ deferred, ...rest }) => (
    { ...rest, kind: deferred ? "deferred" : "resolve-now" }
  )),
  hetero: item.hetero ? "on" : "off",
  status: item.status,
  worktree: item.attempt?.worktree,
});

const progressView = (item: Item) => ({
  seq: item.seq,
  status: item.status,
  attempts: item.attempts,
  failure_fps: item.causes,
  odps: Object.fromEntries(item.decisions.map(({ id, resolution, defaulted = false }) => [
    id,
    { status: resolution ? "resolved" : "open", resolution: resolution ?? null, defaulted },
  ])),
  reason: item.reason,
  worktree: item.attempt?.worktree,
  merged: item.proof && !item.unmerged,
  evidence: item.proof && { base: item.proof.base, tree: item.proof.tree },
  run_record: item.proof?.runRecord,
  ref: item.proof?.ref ?? item.kept,
});

const heading = (plan: Plan) => ({
  queue_name: nameOf(plan.path),
  queue_ref: plan.path,
  plan_ref: plan.planRef ?? null,
  total_items: plan.items.length,
  commit_policy: plan.commitPolicy,
});

export const stateView = (plan: Plan) => ({
  ...heading(plan),
  started_at: plan.startedAt,
  status: statusOf(plan),
  items: Object.fromEntries(plan.items.map((item) => [item.id, progressView(item)])),
  cross_item: {
    consecutive_failures: plan.blocksInARow,
    cap_consecutive: MAX_BLOCKS,
    cap_total_items: plan.maxItems,
  },
});

export const aggregateView = (plan: Plan) => ({
  ...heading(plan),
  final_status: statusOf(plan),
  converged: plan.items.every(({ status, unmerged }) => status === "converged" && !unmerged),
  counts: countsOf(plan),
  items: plan.items.map((item) => ({ item_id: item.id, ...progressView(item) })),
  unreviewed: plan.leftover && { item_id: plan.leftover.item, files: plan.leftover.files },
});
