import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { refused } from "../system/errors.ts";
import { writeAll } from "../system/files.ts";
import { Journal, type Stamped } from "../system/journal.ts";
import { breakerOf } from "./breakers.ts";
import type { LoopEvent } from "./events.ts";
import { apply, initialState, type LoopState, openTask } from "./state.ts";
import { isRunning, type Task } from "./task.ts";

/** The copy of the journal, in the worktree's git folder, where `git clean` does not reach. */
export const mirrorFile = ({ git }: Repo): string | undefined =>
  git && join(git.dir, "dualring-journal.jsonl");

function announceRestore(): LoopEvent[] {
  writeAll(
    Deno.stderr,
    "dualring: .dualring/journal.jsonl was missing or altered, and was put back from its copy. " +
      "An open task keeps its limits and needs `dualring check` and `dualring review` again; " +
      "a person can end it with `dualring abandon`.\n",
  );
  return [{ type: "restored" }];
}

export function loopJournal(repo: Repo): Journal<LoopEvent, LoopState> {
  const mirror = mirrorFile(repo);
  return new Journal({
    file: statePath(repo, "journal.jsonl"),
    format: 1,
    initial: initialState,
    apply,
    recovery: "a person runs `dualring abandon`, which sets it aside; then start the task again",
    mirror: mirror ? { file: mirror, onRestore: announceRestore } : undefined,
  });
}

export const readState = (repo: Repo): LoopState => loopJournal(repo).read();

/** The breaker that the task's counts have just tripped, unless it is already on record. */
function newBreaker(task: Task | undefined): LoopEvent | undefined {
  if (!task || !isRunning(task)) return;
  const { action, reason } = breakerOf(task);
  const known = action === "ok" || (action === "escalate" && task.status === "escalated") ||
    (action === "degrade" && task.degradedAt !== undefined);
  return known ? undefined : { type: "breaker", action, reason };
}

/**
 * Writes the events that `decide` picks from the state, with no other writer in between, and then
 * any breaker that they trip. If `decide` throws, nothing is written.
 */
export function recordIf(repo: Repo, decide: (state: LoopState) => LoopEvent[]): LoopState {
  return loopJournal(repo).update((state, add) => {
    const put = (event: LoopEvent) => add({ ...event, iteration: state.task?.inner ?? 0 });
    decide(state).forEach(put);
    const breaker = newBreaker(openTask(state));
    if (breaker) put(breaker);
  });
}

export const record = (repo: Repo, ...events: LoopEvent[]): LoopState =>
  recordIf(repo, () => events);

export function requireTask(task: Task | undefined | null): Task {
  if (task) return task;
  throw refused("No task is open", "dualring start <task> --goal TEXT");
}

/** Records events for one task, unless another has taken its place meanwhile. Gives it afresh. */
export function recordFor(repo: Repo, task: Task, ...events: LoopEvent[]): Task {
  const state = recordIf(repo, (now) => {
    if (now.task?.startedAt === task.startedAt && now.task.endedAt === task.endedAt) return events;
    throw refused(`The task ${JSON.stringify(task.id)} ended meanwhile`, "dualring status");
  });
  return requireTask(state.task);
}

/** The events of the open or last task, oldest first; at most the newest `most`. */
export const taskEvents = (repo: Repo, most = Infinity): Stamped<LoopEvent>[] =>
  loopJournal(repo).recent((event) => event.type === "init", most);
