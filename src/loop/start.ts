import { parseBlueprint } from "../anchors/blueprint.ts";
import { onDisk } from "../anchors/forms.ts";
import { isFrozen } from "../anchors/rule.ts";
import { requireIntact } from "../anchors/standing.ts";
import { loadConfig } from "../config/load.ts";
import { isAncestor } from "../git/moves.ts";
import { listTree, treeOf } from "../git/objects.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { createSnapshot, keepSnapshot } from "../git/snapshots.ts";
import { badInput, refused } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { oneLine, pathArgument, shellWord } from "../system/text.ts";
import type { Anchor, Baseline, Charter, Limits } from "./events.ts";
import { baselineAt, follow, situate, type Situation, turnBase } from "./situation.ts";
import { liveTurns, openTask } from "./state.ts";
import { recordIf, requireTask } from "./store.ts";
import type { Task } from "./task.ts";

const LONGEST_NAME = 200;

export interface StartOptions
  extends Partial<Pick<Charter, "goal" | "files" | "unattended" | "descriptor" | "upstream">> {
  id: string;
  /** Root-relative. */
  blueprint?: string | undefined;
  blueprintVersion?: string | undefined;
  limits?: Partial<Limits> | undefined;
  commitPolicy?: string | undefined;
  /** The tree to measure from, in place of the implicit task's base or the working tree. */
  base?: string | undefined;
  /** Measure from HEAD, so that what was uncommitted before is part of the task. */
  uncommitted?: boolean | undefined;
}

/** Pins a blueprint as `tree` has it. It must be there, and frozen. */
export async function anchorTo(
  repo: Repo,
  path: string,
  tree: string,
  named?: string,
): Promise<Anchor> {
  const anchor = onDisk(repo, path);
  const { text } = anchor;
  if (text === undefined) {
    throw refused(`The blueprint ${path} does not exist`, "dualring blueprint new <task>");
  }
  const { version } = parseBlueprint(text, path);
  await requireIntact(repo, anchor);
  if (!isFrozen(anchor)) {
    throw refused(
      `${path} is not frozen`,
      `dualring blueprint freeze ${shellWord(pathArgument(path))}`,
    );
  }
  if ((await listTree(repo, tree, [path])).length === 0) {
    throw refused(`git ignores ${path}, so it cannot be pinned`, "take it out of .gitignore");
  }
  return { path, version: named ?? version ?? "v0", pinned: tree };
}

const alreadyOpen = (task: Task) =>
  refused(
    `The task ${JSON.stringify(task.id)} is still open (${task.status})`,
    "finish it: `dualring status` names the next step",
    "or a person ends it: dualring abandon",
  );

/** What the agent has changed in this turn belongs to the task, whether or not a hook saw it. */
async function startingPoint(situation: Situation): Promise<Baseline> {
  const { repo, state, task, now } = situation;
  if (task) {
    const { base, head, branch, wiring, reflog } = task;
    return { tree: task.beforeMerge?.base ?? base, head, branch, wiring, reflog };
  }
  const tree = liveTurns(state).length > 0 && await turnBase(situation);
  if (!tree || !state.baseline) return await baselineAt(repo, now);
  return { ...state.baseline, tree, head: now.head, branch: now.branch };
}

/** Whether a parked task's work can go on here: this branch grew out of the task's own. */
export const canMoveHere = async ({ repo, now }: Situation, task: Task): Promise<boolean> =>
  !task.head || (!!now.head && await isAncestor(repo, task.head, now.head));

/** The commit that `--uncommitted` measures from. In an agent's turn it could hide that turn's work. */
function headBeforeWork({ now }: Situation, from: Baseline): string | null {
  if (from.tree === now.tree) return now.head;
  throw refused("--uncommitted cannot be used once an agent has changed files", "start without it");
}

/** Opens a task. It takes over an implicit one, and is refused while a started one is open. */
export async function startTask(repo: Repo, options: StartOptions): Promise<Task> {
  const { id } = options;
  if (!id || id !== oneLine(id, LONGEST_NAME)) {
    throw badInput(
      `A task's name is one line of 1 to ${LONGEST_NAME} characters, with single spaces`,
      "dualring start add-login",
    );
  }
  const situation = await situate(repo);
  const { task: earlier, now } = situation;
  if (earlier && !earlier.implicit) {
    const moves = situation.parked && earlier.id === id && await canMoveHere(situation, earlier);
    if (moves) return requireTask((await follow(repo, earlier, now)).task);
    throw alreadyOpen(earlier);
  }
  const from = await startingPoint(situation);
  if (options.uncommitted) from.tree = await treeOf(repo, headBeforeWork(situation, from));
  from.tree = options.base ?? from.tree;
  const overrides = options.limits ?? {};
  const charter: Charter = {
    id,
    implicit: false,
    goal: options.goal,
    blueprint: options.blueprint
      ? await anchorTo(repo, options.blueprint, now.tree, options.blueprintVersion)
      : undefined,
    version: options.blueprintVersion,
    files: options.files ?? [],
    limits: { ...(await loadConfig(repo, from.tree)).limits, ...overrides },
    overrides,
    unattended: options.unattended || !!Deno.env.get("DUALRING_JOB"),
    commitPolicy: options.commitPolicy ?? "auto-per-stage",
    descriptor: options.descriptor,
    upstream: options.upstream,
  };
  const snapshot = from.tree === now.tree
    ? await createSnapshot(repo, id, "start")
    : await keepSnapshot(repo, id, "start", { tree: from.tree }, now.head);
  const state = recordIf(repo, (latest) => {
    const rival = openTask(latest);
    if (rival && !rival.implicit) throw alreadyOpen(rival);
    if (!rival) remove(statePath(repo, "task"));
    return [
      {
        type: "init",
        charter,
        from,
        safe: { tree: from.tree, snapshot: snapshot.id },
        inherits: !!rival,
      },
      { type: "snapshot", ref: snapshot.ref },
    ];
  });
  return requireTask(state.task);
}
