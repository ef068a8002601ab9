import type { Finding } from "../findings/schema.ts";
import type { Fault, Task } from "./task.ts";

/** The state is read by every hook, so it keeps only this many of each. */
const MOST_KEPT = 100;

/** Counts faults. With `once`, a fault that already counted in that iteration does not again. */
export function countFaults(
  task: Task,
  fingerprints: readonly string[],
  { at, iteration, once }: { at: string; iteration: number; once: boolean },
): void {
  for (const fingerprint of new Set(fingerprints)) {
    const fault = task.faults.find((known) => known.fingerprint === fingerprint);
    if (!fault) {
      task.faults.push({ fingerprint, count: 1, last_at: at, iteration, open: true, answered: 0 });
      continue;
    }
    if (!once || fault.iteration !== iteration) fault.count++;
    Object.assign(fault, { last_at: at, iteration, open: true });
  }
  if (task.faults.length <= MOST_KEPT) return;
  task.faults = task.faults
    .sort((a, b) => Date.parse(b.last_at) - Date.parse(a.last_at) || b.count - a.count).slice(
      0,
      MOST_KEPT,
    );
}

/** Takes a result as the whole truth: every fault that it does not name is fixed. */
export function closeOtherFaults(task: Task, fingerprints: readonly string[]): void {
  for (const fault of task.faults) fault.open = fingerprints.includes(fault.fingerprint);
}

export function rememberBlockers(task: Task, blockers: readonly Finding[]): void {
  const all = [...task.blocked, ...blockers].map(({ file, rule }) => ({ file, rule }));
  const distinct = new Map(all.map((one) => [`${one.file}\0${one.rule}`, one]));
  task.blocked = [...distinct.values()].slice(-MOST_KEPT);
}

/** Faults that are still there after coming back too often. */
export const stuckFaults = ({ faults, limits }: Task): Fault[] =>
  faults.filter((f) => limits.repeats > 0 && f.open && f.count - f.answered >= limits.repeats);

export const topFaults = (task: Task, most = 3): Fault[] =>
  task.faults.toSorted((a, b) => b.count - a.count).slice(0, most);
