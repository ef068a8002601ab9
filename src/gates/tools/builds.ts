import { join } from "pathe";
import { listDirectory, readDerived, signature, stat, writeDerived } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import type { Call } from "../tool.ts";

const NOT_SOURCES = /^(\..*|node_modules|vendor|__pycache__)$/;
/** Folders that hold output, unless they are packages or modules below `src`. */
const OUTPUT = /^(?!(.*\/)?src\/)(.*\/)?(target|build|dist|out|venv)$/;

/** The files below a folder, relative to it, without dependencies and build output. */
export function sourcesUnder(root: string, dir = "", depth = Infinity): string[] {
  return listDirectory(join(root, dir)).flatMap(({ name, isDirectory }) => {
    const path = dir ? `${dir}/${name}` : name;
    if (!isDirectory) return [path];
    return depth <= 1 || NOT_SOURCES.test(name) || OUTPUT.test(path)
      ? []
      : sourcesUnder(root, path, depth - 1);
  });
}

interface Ledger {
  endedAt: number;
  signatures: Record<string, string>;
}

/** A write sets both of a file's times at once. A wider gap means that it was moved or copied. */
const BACKDATED_MS = 1000;

/** Root-relative files whose change a build tool that goes by modification times would miss. */
export interface Unnoticed {
  backdated: string[];
  removed: string[];
}

/**
 * Runs a build that keeps its output between runs, one at a time. `mv`, `cp -p` and a second
 * checkout all give a file new content with an old time, so `build` is told what to distrust.
 */
export function incrementally<T>(call: Call, build: (unnoticed: Unnoticed) => Promise<T>) {
  const path = join(call.cache, "sources.json");
  return withLock(`${path}.lock`, async () => {
    const last = readDerived<Ledger>(path) ?? { endedAt: Infinity, signatures: {} };
    const signatures = Object.fromEntries(
      sourcesUnder(call.root).map((file) => [file, signature(join(call.root, file))]),
    );
    const backdated = Object.keys(signatures).filter((file) => {
      if (signatures[file] === last.signatures[file]) return false;
      const info = stat(join(call.root, file));
      const [written, changed] = [Number(info?.mtime), Number(info?.ctime)];
      return written <= last.endedAt || changed - written > BACKDATED_MS;
    });
    const removed = Object.keys(last.signatures).filter((file) => !Object.hasOwn(signatures, file));
    // If the build is killed, the next one finds no ledger and trusts nothing.
    writeDerived(path, null);
    const result = await build({ backdated, removed });
    writeDerived(path, { endedAt: Date.now(), signatures } satisfies Ledger);
    return result;
  });
}
