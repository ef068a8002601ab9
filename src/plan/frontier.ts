import { Claims, type Clash } from "./overlap.ts";

/** A piece of work. One that declares no files overlaps nothing. */
export interface Node {
  id: string;
  dependsOn: readonly string[];
  /** Paths, folders and globs. */
  files: readonly string[];
}

/** `closed` will not run and does not satisfy its dependants: it is blocked, skipped or failed. */
export type Progress = "pending" | "running" | "done" | "closed";

export interface Frontier<Item> {
  /** Can all start now, side by side and beside what runs. In the order given. */
  ready: Item[];
  /** Pending items with dependencies that are not done. An unknown id is never done. */
  waiting: { item: Item; on: string[] }[];
  /** Pending items whose files a running or a ready item holds. */
  overlapping: ({ item: Item } & Clash)[];
}

/** What can start now. Earlier items win an overlap. */
export function frontier<Item extends Node>(
  items: readonly Item[],
  progressOf: (item: Item) => Progress,
): Frontier<Item> {
  const { pending = [], running = [], done = [] } = Object.groupBy(items, progressOf);
  const finished = new Set(done.map(({ id }) => id));
  const claims = new Claims();
  for (const { id, files } of running) claims.add(id, files);
  const result: Frontier<Item> = { ready: [], waiting: [], overlapping: [] };
  for (const item of pending) {
    const on = item.dependsOn.filter((id) => !finished.has(id));
    const clash = on.length === 0 && claims.clash(item.files);
    if (on.length > 0) result.waiting.push({ item, on });
    else if (clash) result.overlapping.push({ item, ...clash });
    else {
      result.ready.push(item);
      claims.add(item.id, item.files);
    }
  }
  return result;
}

/** A dependency cycle as `[a, b, a]`, where each depends on the next; undefined if there is none. */
export function findCycle(items: readonly Omit<Node, "files">[]): string[] | undefined {
  const edges = new Map(items.map(({ id, dependsOn }) => [id, dependsOn]));
  const cleared = new Set<string>();
  // An explicit stack, since a chain may be longer than the call stack is deep.
  const trail: { id: string; next: number }[] = [];
  const depthOf = new Map<string, number>();
  const enter = (id: string) => depthOf.set(id, trail.push({ id, next: 0 }) - 1);
  for (const { id } of items) {
    if (!cleared.has(id)) enter(id);
    for (let top; (top = trail.at(-1));) {
      const next = edges.get(top.id)?.[top.next++];
      if (next === undefined) {
        cleared.add(top.id);
        trail.pop();
      } else if (cleared.has(next)) continue;
      else if (depthOf.has(next)) return [...trail.slice(depthOf.get(next)).map((s) => s.id), next];
      else enter(next);
    }
  }
  return undefined;
}
