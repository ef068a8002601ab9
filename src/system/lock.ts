import { pause } from "./pause.ts";

const POLL_MS = 25;

export interface LockOptions {
  /** Called once if another process holds the lock. */
  onWait?: (() => void) | undefined;
  signal?: AbortSignal | undefined;
}

const open = (path: string) => Deno.openSync(path, { create: true, write: true });

/** Runs a short, synchronous step under a lock. The system frees it if the process dies. */
export function withLockSync<T>(path: string, step: () => T): T {
  const file = open(path);
  try {
    file.lockSync(true);
    return step();
  } finally {
    file.close();
  }
}

/** Runs a longer step under a lock, waiting for its present holder without blocking timers. */
export async function withLock<T>(
  path: string,
  step: () => Promise<T>,
  { onWait, signal }: LockOptions = {},
): Promise<T> {
  const file = open(path);
  try {
    for (let tries = 0; !file.tryLockSync(true); tries++) {
      if (tries === 0) onWait?.();
      signal?.throwIfAborted();
      await pause(POLL_MS);
    }
    return await step();
  } finally {
    file.close();
  }
}

/** Whether a live process holds the lock now. */
export function isLocked(path: string): boolean {
  const file = open(path);
  try {
    return !file.tryLockSync(false);
  } finally {
    file.close();
  }
}
