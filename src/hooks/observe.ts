import { wiringSignature } from "../gates/rules/wiring.ts";
import type { Change } from "../git/diff.ts";
import type { Repo } from "../git/repo.ts";
import { type WorkingTree, workingTree } from "../git/tree.ts";
import type { Situation } from "../loop/situation.ts";
import { openTask } from "../loop/state.ts";
import { noteChange } from "./activity.ts";
import type { Origin } from "./event.ts";
import { gatedByEdits, readSeen, type Seen, writeSeen } from "./seen.ts";

/** What has happened in a worktree since a hook last looked. */
export interface News {
  situation: Situation;
  before: Seen & { tree: string };
  /** The changes that no edit hook has gated. */
  changes: Change[];
}

/** Takes the worktree as it is now for what the hooks have seen. */
export const markSeen = (repo: Repo, { tree, head, branch }: WorkingTree, parked: boolean): void =>
  writeSeen(repo, { tree, head, branch, parked, settings: wiringSignature(repo) });

/** Looks at the whole worktree. A change that no hook has seen is put down to this agent. */
export async function observe(
  repo: Repo,
  origin: Origin,
): Promise<{ now: WorkingTree; news?: News }> {
  const now = await workingTree(repo);
  const seen = readSeen(repo);
  const settings = wiringSignature(repo);
  const still = seen.tree === now.tree && seen.head === now.head && seen.branch === now.branch;
  if (still && seen.settings === settings) return { now };

  const [{ changesBetween }, { treeOf }, { situate }] = await Promise.all([
    import("../git/diff.ts"),
    import("../git/objects.ts"),
    import("../loop/situation.ts"),
  ]);
  let situation = await situate(repo, now);
  const { state } = situation;
  const tree = seen.tree ?? openTask(state)?.base ?? state.baseline?.tree ??
    await treeOf(repo, now.head);
  const gated = gatedByEdits(repo);
  const changes = (await changesBetween(repo, tree, now.tree))
    .filter(({ path }) => !gated(path));
  if (changes.length > 0 || (seen.settings ?? settings) !== settings) {
    await noteChange(repo, origin);
    situation = await situate(repo, now);
  }
  markSeen(repo, now, situation.parked);
  return { now, news: { situation, before: { ...seen, tree }, changes } };
}
