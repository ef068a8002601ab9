import { join } from "pathe";
import { onInterrupt } from "./cleanup.ts";
import { exists, listDirectory, remove } from "./files.ts";

const PREFIX = "dualring-tmp-";

export interface TempFolder {
  path: string;
  remove(): void;
}

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    // Another user's folder, what a tool left read-only, or a system that cannot lock a folder.
  }
}

const swept = new Set<string>();

/**
 * Removes the folders of killed processes. An owner holds a lock on its folder, which the system
 * frees when it dies; a process id would mean nothing across sandboxes that share the parent.
 */
function sweep(parent: string): void {
  if (swept.has(parent)) return;
  swept.add(parent);
  for (const { name, isDirectory } of attempt(() => listDirectory(parent)) ?? []) {
    if (!isDirectory || !name.startsWith(PREFIX)) continue;
    const handle = attempt(() => Deno.openSync(join(parent, name)));
    attempt(() => handle?.tryLockSync(true) && remove(join(parent, name)));
    handle?.close();
  }
}

/** A private folder. A signal removes it; after `kill -9`, the next one made beside it does. */
export function tempFolder(dir?: string): TempFolder {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: PREFIX, ...dir && { dir } }));
  const handle = attempt(() => Deno.openSync(path));
  attempt(() => handle?.lockSync(true));
  const discard = () => {
    withdraw();
    attempt(() => remove(path));
    attempt(() => handle?.close());
  };
  const withdraw = onInterrupt(discard);
  // Until it was locked, another process could take it for abandoned.
  if (!exists(path)) return discard(), tempFolder(dir);
  sweep(join(path, ".."));
  return { path, remove: discard };
}

/** Gives a step a {@linkcode tempFolder}, which goes when the step ends. */
export async function withTempFolder<T>(
  step: (folder: string) => Promise<T>,
  dir?: string,
): Promise<T> {
  const folder = tempFolder(dir);
  try {
    return await step(folder.path);
  } finally {
    folder.remove();
  }
}
