import { type Repo, statePath } from "../git/repo.ts";
import { writeAtomic } from "../system/files.ts";
import { safeName } from "../system/hash.ts";
import type { Stamped } from "../system/journal.ts";
import { stamp } from "../system/text.ts";
import { assess } from "./assessment.ts";
import { type LoopEvent, ofType } from "./events.ts";
import { topFaults } from "./faults.ts";
import type { RunRecord } from "./schema.ts";
import { taskEvents } from "./store.ts";
import type { Task } from "./task.ts";

type Events = readonly Stamped<LoopEvent>[];

const breakersIn = (events: Events): RunRecord["breakers_fired"] =>
  events.flatMap((event) => {
    if (event.type !== "breaker" && event.type !== "suspend") return [];
    const action = event.type === "breaker" ? event.action : "suspend";
    return [{ action, reason: event.reason, at_iteration: event.iteration ?? 0, at: event.at }];
  });

function questionsIn(task: Task, events: Events): RunRecord["questions"] {
  const { verdict } = task;
  const byPerson = verdict?.source.kind === "person" && verdict.verdict === "pass";
  return (ofType(events, "check").at(-1)?.asked ?? []).map((finding) => {
    const ruled = verdict?.rulings.find(({ id }) => id === finding.id) ??
      (byPerson ? { acceptable: true, reason: "A person passed the change." } : undefined);
    return {
      finding,
      ruling: ruled ? { acceptable: ruled.acceptable, reason: ruled.reason } : null,
    };
  });
}

/** What happened in a task, from its events. */
export function runRecordOf(task: Task, events: Events): RunRecord {
  const { status, limits, used, check, verdict } = task;
  const ended = status === "converged" || status === "suspended" || status === "hard_terminated";
  const breakers = breakersIn(events);
  const excused = (type: "waive" | "contest") =>
    ofType(events, type).map(({ finding, why, at }) => ({ finding, why, at }));
  return {
    format: 1,
    task_id: task.id,
    started_at: task.startedAt,
    ended_at: task.endedAt ?? new Date().toISOString(),
    outcome: ended ? status : "non-terminal",
    final_status: status,
    converged: status === "converged",
    dod_satisfied: status === "converged",
    goal: task.goal,
    blueprint_ref: task.blueprint?.path,
    blueprint_version: task.blueprint?.version ?? task.version,
    task: task.descriptor,
    upstream: task.upstream,
    steps: { inner: task.inner, outer: task.outer, total: task.inner + task.outer },
    budget: {
      token_used: used.tokens,
      token_cap: limits.tokens,
      time_used: Math.floor(used.seconds),
      time_cap: limits.seconds,
      cost_used: used.cost,
      cost_cap: limits.cost,
    },
    breakers_fired: breakers,
    top_fingerprints: topFaults(task).map(({ fingerprint, count }) => ({ fingerprint, count })),
    outer_verdicts: ofType(events, "outer-verdict").map(({ verdict: one, at }) => (
      { verdict: one.verdict, findings_count: one.count, at, tree: one.tree, source: one.source }
    )),
    second_opinions: ofType(events, "second-opinion").map(({ profile, outcome, findings, at }) => (
      { profile, outcome, findings_count: findings.length, at }
    )),
    rollbacks: ofType(events, "rollback").map(({ lost, at }) => (
      { lost_uc: lost.join(", ") || null, at }
    )),
    evidence: {
      base: task.base,
      inner: check ? { tree: check.tree, outcome: check.outcome } : null,
      outer: verdict
        ? { tree: verdict.tree, verdict: verdict.verdict, source: verdict.source }
        : null,
    },
    questions: questionsIn(task, events),
    waivers: excused("waive"),
    contests: excused("contest"),
    l4_assessment: assess(task, events, breakers.length),
  };
}

/** Writes the run record of the open or last task: one file for each task that was opened. */
export function writeRunRecord(repo: Repo, task: Task, out?: string) {
  const record = runRecordOf(task, taskEvents(repo));
  const opened = `${stamp(new Date(task.startedAt))}-${task.startedAt.slice(20, 23)}`;
  const file = out ?? statePath(repo, "runs", `${safeName(task.id)}-${opened}.json`);
  writeAtomic(file, `${JSON.stringify(record, null, 2)}\n`);
  return { record, file };
}
