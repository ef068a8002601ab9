/** Runs the steps that it is given, at most `count` at a time, in order of arrival. */
export function slots(count: number): <T>(step: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let free = count;
  return async (step) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await step();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** Like `Promise.all` over a map, with few enough at a time that each may start a process. */
export function mapFew<T, R>(items: Iterable<T>, step: (item: T) => Promise<R>): Promise<R[]> {
  const inSlot = slots(8);
  return Promise.all(Array.from(items, (item) => inSlot(() => step(item))));
}
