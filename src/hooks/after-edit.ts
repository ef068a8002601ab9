import { join } from "pathe";
import { anchorKind } from "../anchors/kinds.ts";
import { HOOK_SETTINGS } from "../gates/rules/wiring.ts";
import { reclaim } from "../git/outside.ts";
import { CONFIG_FILE, type Repo, STATE_FOLDER } from "../git/repo.ts";
import { requireTask } from "../loop/store.ts";
import { lstat } from "../system/files.ts";
import { noteChange } from "./activity.ts";
import type { Decision, Edit, Origin } from "./event.ts";
import { gateFiles } from "./feedback.ts";
import { noteEdited, readSeen } from "./seen.ts";
import { targetsOf } from "./targets.ts";

/** Paths that are judged against the trees, which an ordinary edit never has to read. */
export const isProtected = (path: string): boolean =>
  path === CONFIG_FILE || HOOK_SETTINGS.includes(path) || anchorKind(path) !== undefined;

async function afterEditsIn(repo: Repo, paths: string[], origin: Origin): Promise<Decision> {
  reclaim(repo, paths);
  if (paths.some(isProtected)) {
    return await (await import("./after-shell.ts")).afterShell(repo, origin);
  }
  const task = requireTask((await noteChange(repo, origin)).task);
  noteEdited(repo, paths);
  const files = paths.filter((path) => lstat(join(repo.root, path))?.isFile);
  return await gateFiles(repo, task, files, readSeen(repo));
}

/** Gates the files that an edit wrote. Its time does not depend on the size of the repository. */
export async function afterEdits(edits: readonly Edit[], origin: Origin): Promise<Decision> {
  const targets = edits.flatMap((edit) => targetsOf(edit.path))
    .filter(({ path }) => !path.startsWith(`${STATE_FOLDER}/`) && !path.startsWith(".git/"));
  const decisions: Decision[] = [];
  for (const group of Map.groupBy(targets, ({ repo }) => repo.root).values()) {
    const paths = [...new Set(group.map(({ path }) => path))];
    if (group[0]) decisions.push(await afterEditsIn(group[0].repo, paths, origin));
  }
  return decisions.find((decision) => decision.verdict) ?? decisions[0] ?? {};
}
