import { dirname, join } from "pathe";
import { inRepo, realPath, type Repo, statePath } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { badInput } from "../system/errors.ts";
import { lstat, writeAtomic } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { readExact } from "./forms.ts";
import { rowsOf } from "./frontmatter.ts";
import { recordOf } from "./kinds.ts";
import { type Act, recordLine } from "./record.ts";
import { noteSightings } from "./seen.ts";

/** Runs a step that reads an anchor and then writes it, with no other such step in between. */
export const alone = <T>(repo: Repo, step: () => Promise<T>): Promise<T> =>
  withLock(statePath(repo, "anchors.lock"), step);

/** Replaces a file of the project. A symlink in its place is replaced, never followed. */
export function put(repo: Repo, path: string, content: string | Uint8Array): void {
  const file = join(repo.root, path);
  if (inRepo(repo, realPath(dirname(file))) === undefined) {
    throw badInput(`${dirname(path)} leads out of the project`, "make it a plain folder");
  }
  const info = lstat(file);
  writeAtomic(file, content, info?.isFile ? info.mode ?? undefined : undefined);
}

/** Writes a file back after an edit of its text, unless that would lose bytes that are not UTF-8. */
export function rewrite(repo: Repo, path: string, text: string): void {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(join(repo.root, path)));
  } catch {
    const line = rowsOf(text).findIndex((row) => row.includes("\ufffd")) + 1;
    throw badInput(`${path}:${line}: not UTF-8 text`, "save it as UTF-8");
  }
  put(repo, path, text);
}

export function addToRecord(repo: Repo, path: string, act: Omit<Act, "at">): void {
  const earlier = readExact(repo, recordOf(path))?.trimEnd().replaceAll("\r\n", "\n");
  const line = recordLine({ ...act, at: new Date().toISOString() });
  put(repo, recordOf(path), earlier ? `${earlier}\n${line}` : line);
}

/** Notes that the file is properly frozen as it stands now. */
export async function noteAsFrozen(repo: Repo, path: string): Promise<void> {
  noteSightings(repo, [[path, { tree: (await workingTree(repo)).tree }]]);
}
