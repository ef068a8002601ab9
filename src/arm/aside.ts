import { HOOK_SETTINGS, weakening, wiringOf } from "../gates/rules/wiring.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { overlayTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import type { LoopEvent } from "../loop/events.ts";
import { liveTurns, type LoopState, openTask } from "../loop/state.ts";
import { readState, record } from "../loop/store.ts";
import { exists } from "../system/files.ts";
import type { Changes } from "./changes.ts";

function workUnderWay(repo: Repo): LoopState | undefined {
  try {
    const state = exists(repo.state) ? readState(repo) : undefined;
    return state && (openTask(state) || liveTurns(state).length > 0) ? state : undefined;
  } catch {
    return undefined; // A damaged journal is for `doctor` to report.
  }
}

/**
 * Makes the changes, and keeps them out of the work that is under way, by making them in its base
 * too. A file that the work had already changed stays the work's, so arming launders nothing.
 */
export async function applyAside(changes: Changes, spared?: readonly string[]): Promise<void> {
  const { repo } = changes;
  const paths = changes.list().map(({ path }) => path).filter((path) =>
    !/^(\/|\.git\/)/.test(path)
  );
  const state = paths.length > 0 ? workUnderWay(repo) : undefined;
  if (!state) return changes.apply(spared);
  const [before, wired] = [await workingTree(repo), await wiringOf(repo)];
  changes.apply(spared);
  const after = await workingTree(repo);
  const carried = async (base: string) => {
    const worked = new Set(touchedPaths(await changesBetween(repo, base, before.tree)));
    return await overlayTree(repo, base, after.tree, paths.filter((path) => !worked.has(path)));
  };
  const task = openTask(state);
  const known = (task ?? state.baseline)?.wiring ?? {};
  const now = await wiringOf(repo);
  const files = Object.fromEntries(
    HOOK_SETTINGS.filter((file) => paths.includes(file) && !weakening(known[file], wired[file]))
      .map((file) => [file, now[file] ?? { on: [], off: [] }]),
  );
  const events: LoopEvent[] = [{ type: "rewired", files }];
  if (state.baseline) events.push({ type: "baseline", tree: await carried(state.baseline.tree) });
  if (task) {
    const { head, branch, safe } = task;
    events.push({ type: "moved", base: await carried(task.base), head, branch, safe });
  }
  record(repo, ...events);
}
