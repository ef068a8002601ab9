import type { Finding } from "../findings/schema.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { treeOf } from "../git/objects.ts";
import type { CheckEvidence, Verdict } from "../loop/events.ts";
import { ofType } from "../loop/events.ts";
import { nextStep, statusOn } from "../loop/next.ts";
import { runRecordOf } from "../loop/run-record.ts";
import { sealOf } from "../loop/seal.ts";
import type { Situation } from "../loop/situation.ts";
import { current, type Task } from "../loop/task.ts";
import { type Event, type History } from "./history.ts";
import type { Ring, TaskReport } from "./schema.ts";
import { timelineOf } from "./timeline.ts";

function ringOf(task: Task, tree: string, evidence?: CheckEvidence | Verdict, at?: string): Ring {
  if (!evidence) return { state: "none", result: null, tree: null, at: null };
  const result = "verdict" in evidence ? evidence.verdict : evidence.outcome;
  const fresh = result === "pass" || result === "could-not-run" ? result : "fail";
  const state = evidence.seal !== sealOf(task, evidence)
    ? "altered"
    : current(evidence, task, tree)
    ? fresh
    : "stale";
  return { state, result, tree: evidence.tree, at: at ?? null };
}

/** Blockers from before the last check that it no longer found, if it ran and listed them all. */
function fixedIn(task: Task, events: readonly Event[]): Finding[] {
  const end = events.findLastIndex((event) => event.type === "check");
  const last = events[end];
  if (last?.type !== "check" || last.evidence.outcome === "could-not-run") return [];
  if (last.blockers.length < last.evidence.blockers) return [];
  const seen = new Map<string, Finding>();
  for (const event of events.slice(0, end)) {
    if (event.type !== "check" && event.type !== "gate-fail") continue;
    for (const finding of event.blockers ?? []) seen.set(finding.id, finding);
  }
  for (const { id } of [...last.blockers, ...last.asked]) seen.delete(id);
  return [...seen.values()].filter(({ id }) => !task.waivers[id] && !task.contests[id]);
}

/** One task's story, with its evidence held against the tree that is here now. */
export async function reportOn(situation: Situation, { task, events }: History) {
  const { repo, now } = situation;
  const open = situation.task?.startedAt === task.startedAt;
  const check = task.check && ofType(events, "check").at(-1);
  const verdicts = ofType(events, "outer-verdict");
  const inner = ringOf(task, now.tree, task.check, check?.at);
  const outer = ringOf(task, now.tree, task.verdict, verdicts.at(-1)?.at);
  if (task.reviewFailure?.tree === now.tree && !outer.tree) outer.state = "could-not-run";
  const staleTree = [inner, outer].find(({ state }) => state === "stale")?.tree;
  const judged = inner.tree ?? (open && !situation.parked ? now.tree : undefined);

  // Git may have pruned the trees of a task that ended long ago.
  const between = (from: string, to: string) => changesBetween(repo, from, to).catch(() => null);
  const [changes, since, committed] = await Promise.all([
    judged ? between(task.base, judged) : null,
    staleTree ? between(staleTree, now.tree) : null,
    now.head && treeOf(repo, now.head),
  ]);
  const { moments, omitted } = timelineOf(events);
  return {
    task: task.id,
    status: statusOn(task, now.tree),
    open,
    implicit: task.implicit,
    converged: task.status === "converged" && inner.state === "pass" && outer.state === "pass",
    stale: !!staleTree,
    why: ofType(events, "closed").at(-1)?.why ?? task.paused?.why ?? task.tripped?.reason ?? null,
    next: open ? nextStep(situation).text : null,
    branch: task.branch,
    tree: now.tree,
    commit: committed && committed === inner.tree ? now.head : null,
    inner,
    outer,
    gates: check?.gates ?? [],
    changes: changes?.map(({ status, path }) => ({ status, path })) ?? null,
    changed_since: touchedPaths(since ?? []),
    blockers: check?.blockers ?? [],
    blocker_count: task.check?.blockers ?? 0,
    fixed: fixedIn(task, events),
    verdicts: verdicts.map(({ at, verdict: { verdict, count, tree, source, ...said } }) => ({
      ...{ verdict, findings_count: count, at, tree, source },
      ...{ notes: said.notes, lost: said.lost, findings: said.findings },
    })),
    second_opinions: ofType(events, "second-opinion").map(({ profile, outcome, findings, at }) => (
      { profile, outcome, findings_count: findings.length, at, findings }
    )),
    timeline: moments,
    timeline_omitted: omitted,
    record: runRecordOf(task, events),
  } satisfies TaskReport;
}
