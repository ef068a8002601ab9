export const pause = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until a condition holds, or the time is up. True if it holds. */
export async function waitFor(holds: () => boolean | Promise<boolean>, ms: number, every = 50) {
  for (const end = performance.now() + ms; !await holds(); await pause(every)) {
    if (performance.now() > end) return false;
  }
  return true;
}
