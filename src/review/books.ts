import { join } from "pathe";
import type { ReviewConfig } from "../config/sections/review.ts";
import { readFromTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { LoopEvent } from "../loop/events.ts";
import { recordFor, taskEvents } from "../loop/store.ts";
import { summaryOf } from "../loop/summary.ts";
import type { Task } from "../loop/task.ts";
import { type Dispatched, recordVerdict, type VerdictInput } from "../loop/verdict.ts";
import { refused } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { type History, historyOf } from "./history.ts";
import type { Judgement } from "./judge.ts";
import { failed, legFingerprint } from "./leg-report.ts";
import type { Brief } from "./packet.ts";
import type { Opinion } from "./panel.ts";

export const taskHistory = (repo: Repo): History => historyOf(taskEvents(repo));

/** What a task's record tells any reviewer of its change. */
export async function briefOf(
  repo: Repo,
  task: Task,
  tree: string,
  { last, open }: History,
): Promise<Omit<Brief, "security">> {
  let blueprint;
  if (task.blueprint) {
    const { path, pinned } = task.blueprint;
    const text = await readFromTree(repo, pinned, path) ?? readText(join(repo.root, path));
    if (text === undefined) throw refused(`The blueprint ${path} is gone`, "dualring check");
    blueprint = { path, text };
  }
  return {
    base: task.base,
    tree,
    goal: task.goal ?? (blueprint || task.implicit ? undefined : task.id),
    blueprint,
    summary: summaryOf(task),
    open: open.filter(({ id }) => !task.waivers[id]),
    reviewed: last?.tree === tree ? undefined : last?.tree,
  };
}

/** Puts different-family legs on a task's record, with a fingerprint for each that failed. */
export function recordOpinions(
  repo: Repo,
  task: Task,
  tree: string,
  opinions: readonly Opinion[],
  ...more: LoopEvent[]
): void {
  const events = opinions.flatMap(({ seat, outcome, findings, legs }): LoopEvent[] => {
    const faults = legs.filter(failed).map(legFingerprint);
    return [
      { type: "second-opinion", tree, profile: seat.name, outcome, findings },
      ...faults.length > 0 ? [{ type: "gate-fail", via: "note", faults } as const] : [],
    ];
  });
  if (events.length + more.length > 0) recordFor(repo, task, ...events, ...more);
}

export type Settled = Dispatched & { judgement: Judgement };

/** Records a judgement. When every round finds something new, the last goes to a person. */
export async function settle(
  repo: Repo,
  given: Judgement,
  input: Pick<VerdictInput, "tree" | "base" | "source" | "usage">,
  { rejections: cap }: Pick<ReviewConfig, "rejections">,
): Promise<Settled> {
  const endless = given.verdict === "rewrite" && cap > 0 && taskHistory(repo).rejections + 1 >= cap;
  const judgement: Judgement = endless
    ? { ...given, verdict: "adversarial-stalemate", notes: `${cap} reviews in a row said no` }
    : given;
  return { ...await recordVerdict(repo, { ...judgement, ...input }), judgement };
}
