import type { Repo } from "../git/repo.ts";
import type { LoopEvent } from "../loop/events.ts";
import { apply, initialState } from "../loop/state.ts";
import { loopJournal } from "../loop/store.ts";
import type { Task } from "../loop/task.ts";
import type { Stamped } from "../system/journal.ts";

export type Event = Stamped<LoopEvent>;
export type EventOf<Type extends Event["type"]> = Event & { type: Type };

export interface History {
  task: Task;
  /** From its opening to its end. An implicit task that it took over is part of it. */
  events: Event[];
}

/** The tasks that a run of events holds, oldest first. */
function replay(events: readonly Event[]): History[] {
  const state = initialState();
  const histories: History[] = [];
  for (const event of events) {
    if (event.type !== "init" && (!state.task || state.task.endedAt)) continue;
    apply(state, event);
    if (event.type === "init" && state.task) {
      const earlier = event.inherits ? histories.pop()?.events : undefined;
      histories.push({ task: state.task, events: earlier ?? [] });
    }
    histories.at(-1)?.events.push(event);
  }
  return histories;
}

export const allTasks = (repo: Repo): Task[] =>
  replay(loopJournal(repo).recent()).map(({ task }) => task);

/** The latest task of that name, or the latest of all. It reads back no further than it has to. */
export function historyOf(repo: Repo, name?: string): History | undefined {
  const isWanted = (id: string) => name === undefined || id === name;
  let opened: string | undefined;
  const events = loopJournal(repo).recent((event) => {
    if (event.type !== "init") return false;
    if (isWanted(event.charter.id)) opened ??= event.at;
    return opened !== undefined && event.at <= opened && !event.inherits;
  });
  return opened ? replay(events).findLast(({ task }) => isWanted(task.id)) : undefined;
}
