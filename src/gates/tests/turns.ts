/**
 * Keeps test runs that could share a port or a database apart. Runs in the worktree may overlap
 * each other, since they are different projects; a run in a scratch checkout overlaps nothing.
 */
export class Turns {
  #alone: Promise<unknown> = Promise.resolve();
  #together: Promise<unknown>[] = [];

  together<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#alone.then(step);
    this.#together.push(result);
    return result;
  }

  alone<T>(step: () => Promise<T>): Promise<T> {
    const result = Promise.allSettled([this.#alone, ...this.#together.splice(0)]).then(step);
    this.#alone = result.catch(() => {});
    return result;
  }
}
