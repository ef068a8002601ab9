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
  root: string;
  startedAt: number;
  endedAt: number;
  signatures: Record<string, string>;
}

const NO_LEDGER: Ledger = { root: "", startedAt: 0, endedAt: 0, signatures: {} };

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
    const last = readDerived<Ledger>(path) ?? NO_LEDGER;
    const startedAt = Date.now();
    const signatures = Object.fromEntries(
      sourcesUnder(call.root).map((file) => [file, signature(join(call.root, file))]),
    );
    const backdated = Object.keys(signatures).filter((file) => {
      if (signatures[file] === last.signatures[file]) return false;
      if (last.root !== call.root) return true;
      const info = stat(join(call.root, file));
      const [written, changed] = [Number(info?.mtime), Number(info?.ctime)];
      // What the last run itself wrote, such as a log, is no reason to build again.
      const before = changed > last.endedAt ? last.endedAt : last.startedAt;
      return written <= before || changed - written > BACKDATED_MS;
    });
    const removed = Object.keys(last.signatures).filter((file) => !Object.hasOwn(signatures, file));
    // If the build is killed, the next one finds no ledger and trusts nothing.
    writeDerived(path, null);
    const result = await build({ backdated, removed });
    writeDerived(
      path,
      { root: call.root, startedAt, endedAt: Date.now(), signatures } satisfies Ledger,
    );
    return result;
  });
}
