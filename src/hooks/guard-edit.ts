import { join } from "pathe";
import { anchorKind } from "../anchors/kinds.ts";
import { HOOK_SETTINGS, weakening } from "../gates/rules/wiring.ts";
import { CONFIG_FILE, realPath, type Repo, STATE_FOLDER } from "../git/repo.ts";
import { readState } from "../loop/store.ts";
import { isHalted } from "../loop/task.ts";
import { messageOf } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { oneLine } from "../system/text.ts";
import { armedAround } from "./armed.ts";
import { block, type Decision, type Edit } from "./event.ts";
import { type Target, targetsOf } from "./targets.ts";

export const STATE_IS_OURS =
  `${STATE_FOLDER}/ is dualring's own record, and only its commands write there. Run \`dualring status\`.`;

/** Why no edit is allowed now, if the task has been halted. */
export function haltedNotice(repo: Repo): string | undefined {
  const { task } = readState(repo);
  if (!task || !isHalted(task)) return;
  // On another branch the task is parked, and what is done there is not its work.
  const head = repo.git && readText(join(repo.git.dir, "HEAD"));
  const branch = head?.match(/^ref: refs\/heads\/([^.].*)/)?.[1];
  if (branch && task.branch && branch !== task.branch) return;
  const why = oneLine(task.tripped?.reason ?? "by request");
  return `the task is ${task.status} (${why}), so edits are denied. End your turn: ` +
    "a person decides, with `dualring resume` or `dualring abandon`.";
}

/** Also the user's own settings, outside any repository, can turn the hooks off. */
async function objectToSettings(edit: Edit, cwd: string): Promise<string | undefined> {
  const names = [edit.path, realPath(edit.path)].map((path) => path.toLowerCase());
  const file = HOOK_SETTINGS.find((name) => names.some((path) => path.endsWith(`/${name}`)));
  if (!file || !(armedAround(cwd) || targetsOf(edit.path).length > 0)) return;
  const { marksOf } = await import("../gates/rules/marks.ts");
  const before = readText(edit.path);
  const after = edit.after(before);
  const how = after === undefined
    ? "may change dualring's hooks"
    : weakening(marksOf(file, before), marksOf(file, after));
  return how && `this edit of ${file} ${how}. Only a person changes that.`;
}

async function objectToAnchor({ repo, path }: Target, edit: Edit): Promise<string | undefined> {
  try {
    const { objectToEdit } = await import("../anchors/guard.ts");
    return await objectToEdit(repo, path, edit.after(readText(join(repo.root, path))));
  } catch (error) {
    return `cannot tell whether ${oneLine(path)} is frozen: ${oneLine(messageOf(error))}`;
  }
}

async function objectToPath(target: Target, edit: Edit): Promise<string | undefined> {
  const name = target.path.toLowerCase();
  if (name.startsWith(`${STATE_FOLDER}/`) || /^\.git\/.*dualring-journal/.test(name)) {
    return STATE_IS_OURS;
  }
  if (name === CONFIG_FILE) {
    return `${CONFIG_FILE} holds the rules that your work is judged by. Tell the person what to change.`;
  }
  return anchorKind(target.path) ? await objectToAnchor(target, edit) : undefined;
}

/** Denies edits to what an agent must not change, and all edits in a halted task. */
export async function guardEdits(edits: readonly Edit[], cwd: string): Promise<Decision> {
  const repos = new Map<string, Repo>();
  for (const edit of edits) {
    let objection = await objectToSettings(edit, cwd);
    for (const target of targetsOf(edit.path)) {
      objection ??= await objectToPath(target, edit);
      // A suspended task's blueprint is there to be revised.
      if (!anchorKind(target.path)) repos.set(target.repo.root, target.repo);
    }
    if (objection) return block(objection);
  }
  const halted = [...repos.values()].map(haltedNotice).find(Boolean);
  return halted ? block(halted) : {};
}
