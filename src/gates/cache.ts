import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { listDirectory, readDerived, remove, stat, writeDerived } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { buildId } from "../system/self.ts";

const MOST_ENTRIES = 600;

export interface Keeping<T> {
  /** Whether a value may be stored, and a stored one used. By default, any. */
  usable?(value: T): boolean;
  /** It comes from the worktree, so it is stored only once the tree is known to have held still. */
  live?: boolean;
}

/** Results of tools, each under a key that names all that it depends on. */
export class Cache {
  readonly #running = new Map<string, Promise<unknown>>();
  readonly #held = new Map<string, unknown>();

  constructor(readonly repo: Repo, readonly fresh = false) {}

  #folder = () => statePath(this.repo, "cache", "gates");

  /** The stored value, or else the computed one. A computation that throws is not stored. */
  get<T>(key: unknown, compute: () => Promise<T>, keeping: Keeping<T> = {}): Promise<T> {
    const { usable = () => true, live = false } = keeping;
    const file = join(this.#folder(), `${keyOf([buildId(), key], 32)}.json`);
    const find = async () => {
      const stored = this.fresh ? undefined : readDerived<{ value: T }>(file);
      if (stored && usable(stored.value)) return stored.value;
      const value = await compute();
      if (!usable(value)) return value;
      if (live) this.#held.set(file, { value });
      else writeDerived(file, { value });
      return value;
    };
    if (!this.#running.has(file)) this.#running.set(file, find());
    return this.#running.get(file) as Promise<T>;
  }

  /** Stores what came from the worktree, and drops the oldest entries past the limit. */
  commit(): void {
    for (const [file, entry] of this.#held) writeDerived(file, entry);
    const files = listDirectory(this.#folder()).map(({ name }) => join(this.#folder(), name));
    if (files.length <= MOST_ENTRIES) return;
    const byAge = files.map((file) => ({ file, at: Number(stat(file)?.mtime) }))
      .sort((a, b) => b.at - a.at);
    for (const { file } of byAge.slice(MOST_ENTRIES / 2)) remove(file);
  }
}
