import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import { listDirectory, lstat, readText, remove } from "../system/files.ts";
import { openTask } from "./state.ts";
import { readState } from "./store.ts";

const DAY_MS = 86_400_000;
const KEPT_DAYS = 14;

/** Other checkouts, the tools' own caches, git's objects, and records that no command reads on. */
const LEFT_ALONE = /^(wt|modules|jobs|runs|reviews|replaced|git\/objects|cache\/tools)$/;
const DISPOSABLE = /^cache\/(gates|noted)\//;

function* filesIn(repo: Repo, folder = ""): Generator<string> {
  for (const { name, isDirectory, isFile } of listDirectory(join(repo.state, folder))) {
    const path = folder ? `${folder}/${name}` : name;
    if (isFile) yield path;
    else if (isDirectory && !LEFT_ALONE.test(path)) yield* filesIn(repo, path);
  }
}

async function clearOut(repo: Repo): Promise<void> {
  const cutoff = Date.now() - KEPT_DAYS * DAY_MS;
  const needed = new Set<string>();
  for (const path of filesIn(repo)) {
    const file = join(repo.state, path);
    const written = Number(lstat(file)?.mtime);
    if (/\.\d+\.tmp$/.test(path)) {
      if (written < Date.now() - DAY_MS) remove(file);
    } else if (DISPOSABLE.test(path)) {
      if (written < cutoff) remove(file);
    } else if (/\.(json|state)$/.test(path)) {
      // Whatever a state file still names is needed, whoever wrote that file.
      for (const [id] of readText(file)?.matchAll(/\b[0-9a-f]{40,64}\b/g) ?? []) needed.add(id);
    }
  }
  await (await import("../git/prune.ts")).pruneObjects(repo, needed, cutoff);
  for (const { name } of listDirectory(join(repo.state, "modules"))) {
    await clearOut({ ...repo, git: undefined, state: join(repo.state, "modules", name) });
  }
}

/** Once a day, while no task is open, clears the state folder of what nothing needs any more. */
export async function tidy(repo: Repo): Promise<void> {
  try {
    const mark = statePath(repo, "tidied");
    const last = lstat(mark)?.mtime;
    if (Number(last) > Date.now() - DAY_MS || openTask(readState(repo))) return;
    Deno.writeTextFileSync(mark, new Date().toISOString());
    if (last) await clearOut(repo);
  } catch {
    // Housekeeping never stands in the way of the work.
  }
}
