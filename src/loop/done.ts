import type { Repo } from "../git/repo.ts";
import { refused } from "../system/errors.ts";
import { checkRequest } from "./check.ts";
import { isConverged, nextStep } from "./next.ts";
import { keptResult } from "./reports.ts";
import { writeRunRecord } from "./run-record.ts";
import { sealOf } from "./seal.ts";
import { baselineAt, situate, type Situation } from "./situation.ts";
import { openTask } from "./state.ts";
import { loopJournal, recordIf, requireTask } from "./store.ts";
import type { Task } from "./task.ts";

/** Throws unless both rings have passed on the present tree. */
function requireEvidence(situation: Situation): Task {
  const task = requireTask(situation.task);
  const next = nextStep(situation);
  if (task.implicit) {
    throw refused(
      "Not converged: an implicit task has no review",
      "dualring start <task> --goal TEXT, which takes over this change",
    );
  }
  if (next.kind !== "done") throw refused(`Not converged. ${next.text}`);
  if (
    [task.check, task.verdict].some((result) => result?.seal !== (result && sealOf(task, result)))
  ) {
    throw refused(
      "Not converged: a result in the journal was not written by dualring",
      "dualring check, then dualring review",
    );
  }
  return task;
}

/** Converges the open task and writes its run record, or refuses with what is missing. */
export async function converge(repo: Repo) {
  loopJournal(repo).verify();
  const situation = await situate(repo);
  if (situation.state.task && isConverged(situation)) {
    return { task: situation.state.task, ...writeRunRecord(repo, situation.state.task) };
  }
  if (!keptResult(await checkRequest(situation), requireEvidence(situation))) {
    throw refused(
      "Not converged: a tool, the config or the hook settings changed after the last check",
      "dualring check",
    );
  }
  const now = await baselineAt(repo, situation.now);
  const state = recordIf(repo, (latest) => {
    requireEvidence({ ...situation, state: latest, task: openTask(latest) });
    return [{ type: "converged", now }];
  });
  const task = requireTask(state.task);
  return { task, ...writeRunRecord(repo, task) };
}
