import { loadConfig } from "../config/load.ts";
import { findingsOf, fingerprintOf, isBlocker, outcomeOf } from "../findings/finding.ts";
import type { Report } from "../findings/schema.ts";
import type { RingRequest, RingResult } from "../gates/request.ts";
import { findObject, forkPoint, treeOf } from "../git/objects.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { readDerived, writeDerived } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { type Excuses, excusesInCommits, NO_EXCUSES, withExcuses } from "./excuses.ts";
import { couldNotFinish, keepResult, keptResult } from "./reports.ts";
import { sealed } from "./seal.ts";
import { type Situation, turnBase } from "./situation.ts";
import { recordIf } from "./store.ts";
import { isRunning, type Task } from "./task.ts";

/** A check's event lists this many findings of each kind. The report has them all. */
const MOST_RECORDED = 50;
const NOTES_RECORDED = 5;

export interface CheckOptions extends Pick<RingRequest, "fresh" | "signal" | "onProgress"> {
  /** At a stop: no slow gates, and a failure that is already known is not tried again. */
  atStop?: boolean | undefined;
  /** Called once if another check is running, which this one then waits for. */
  onWait?: (() => void) | undefined;
}

/** The tree of HEAD. It is kept, so that a check with nothing to do spawns no second git. */
async function headTree({ repo, now }: Situation): Promise<string> {
  const file = statePath(repo, "cache", "head.json");
  const kept = readDerived<{ head: string | null; tree: string }>(file);
  if (now.head && kept?.head === now.head) return kept.tree;
  const tree = await treeOf(repo, now.head);
  writeDerived(file, { head: now.head, tree });
  return tree;
}

/** What the gates need to judge the open task's change, or with no task the change since HEAD. */
export async function checkRequest(situation: Situation): Promise<RingRequest> {
  const { repo, now } = situation;
  const task = situation.parked ? undefined : situation.task;
  return {
    repo,
    base: task?.base ?? await headTree(situation),
    tree: now.tree,
    config: await loadConfig(repo, task?.base),
    blueprint: task?.blueprint?.path,
    task: task && { folder: statePath(repo, "task"), blocked: task.blocked },
    slow: true,
  };
}

const reportOf = (base: string, { tree, gates }: RingResult, excuses: Excuses): Report => {
  const judged = withExcuses(gates, excuses);
  return { outcome: outcomeOf(judged), base, tree, gates: judged };
};

/** Puts a result on the task's record, unless the record says the same already. */
export function recordCheck(repo: Repo, task: Task, result: RingResult): Report {
  const report = reportOf(task.base, result, task);
  const findings = findingsOf(report.gates);
  const blockers = findings.filter(isBlocker);
  const asked = findings.filter((finding) => finding.question);
  const evidence = sealed(task, {
    tree: report.tree,
    base: report.base,
    outcome: report.outcome,
    deferred: result.deferred,
    blockers: blockers.length,
    questions: asked.map((finding) => finding.id),
  });
  if (task.check?.seal === evidence.seal && task.check.blockers === blockers.length) return report;
  const listed = blockers.slice(0, MOST_RECORDED);
  const faults = listed.map(fingerprintOf);
  const gates = report.gates.map(({ gate, outcome, coverage, findings }) => ({
    gate,
    outcome,
    coverage: coverage.slice(0, NOTES_RECORDED),
    warnings: findings.filter((one) => !isBlocker(one) && !one.question && !one.waived).length,
  }));
  recordIf(
    repo,
    ({ task: now }) =>
      now?.startedAt === task.startedAt && isRunning(now)
        ? [{ type: "check", evidence, faults, blockers: listed, asked, gates }]
        : [],
  );
  return report;
}

/** Only one ring runs in a worktree at a time. */
const inTurn = <T>(repo: Repo, step: () => Promise<T>, { onWait, signal }: CheckOptions) =>
  withLock(statePath(repo, "check.lock"), step, { onWait, signal });

/**
 * The inner ring on the present tree, for the open task, on whose record the result goes; with no
 * task, from HEAD. A tree that has been judged is not judged again. Throws if `signal` aborts.
 */
export async function checkTask(situation: Situation, options: CheckOptions = {}): Promise<Report> {
  const { repo } = situation;
  const { atStop = false, fresh, signal, onProgress } = options;
  const task = situation.parked ? undefined : situation.task;
  const request = { ...await checkRequest(situation), slow: !atStop, fresh, signal, onProgress };
  // Away from its task, an agent still answers for this turn, and for nothing before it.
  if (atStop && situation.parked) request.base = await turnBase(situation) ?? request.base;
  const excuses = task ?? NO_EXCUSES;
  let waited = false;

  // A failure may come from outside the tree, so whoever asks for a check gets a new one.
  const reusable = () => {
    const result = fresh ? undefined : keptResult(request, task);
    if (!result || (result.deferred && !atStop)) return;
    const passed = reportOf(request.base, result, excuses).outcome === "pass";
    return passed || waited || (atStop && !couldNotFinish(result)) ? result : undefined;
  };
  const judge = async () => {
    const now = waited ? await workingTree(repo) : situation.now;
    request.tree = now.tree;
    const known = waited && reusable();
    if (known) return known;
    const result = await (await import("./ring.ts")).runRing(request, task, now.oversized);
    signal?.throwIfAborted();
    keepResult(request, task, result);
    return result;
  };
  const onWait = () => {
    waited = true;
    options.onWait?.();
  };
  const result = reusable() ?? await inTurn(repo, judge, { onWait, signal });
  return task ? recordCheck(repo, task, result) : reportOf(request.base, result, excuses);
}

export interface AgainstOptions extends CheckOptions {
  /** In place of the commits' trailers. */
  excuses?: Excuses | undefined;
}

/**
 * The inner ring on everything since `ref` and HEAD parted. It trusts no local state: nothing is
 * reused, the rules are the base's, and only commit trailers waive or contest.
 */
export async function checkAgainst(repo: Repo, ref: string, options: AgainstOptions = {}) {
  const commit = await findObject(repo, ref, "commit");
  const fork = commit && await forkPoint(repo, commit, ref);
  const base = await treeOf(repo, fork ?? ref);
  const config = await loadConfig(repo, base);
  const result = await inTurn(repo, async () => {
    const { tree, oversized } = await workingTree(repo);
    const { fresh = true, signal, onProgress } = options;
    const request = { repo, base, tree, config, slow: true, fresh, signal, onProgress };
    return await (await import("./ring.ts")).runRing(request, undefined, oversized);
  }, options);
  return reportOf(
    base,
    result,
    options.excuses ?? (fork ? await excusesInCommits(repo, fork) : NO_EXCUSES),
  );
}
