import { checkPins } from "../anchors/pins.ts";
import { gateResult } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import type { RingRequest, RingResult } from "../gates/request.ts";
import { runGates } from "../gates/runner.ts";
import { type Change, changesBetween } from "../git/diff.ts";
import { isByteName } from "../git/names.ts";
import { MAX_UNTRACKED_BYTES } from "../git/outside.ts";
import { someOf } from "../system/text.ts";
import { boundsOf, outOfBounds, pinnedOf, ruleChanges } from "./bounds.ts";
import type { Task } from "./task.ts";

/** Names the parts of a change that no tool could be given. */
function unseen(changes: readonly Change[], oversized: readonly string[]): string[] {
  const paths = (test: (change: Change) => unknown) => changes.filter(test).map(({ path }) => path);
  return Object.entries({
    [`Untracked and over ${MAX_UNTRACKED_BYTES / 2 ** 20} MB, so not examined`]: oversized,
    "A submodule changed, and its files were not examined (run dualring check inside it)": paths(
      ({ submodule }) => submodule,
    ),
    "The name is not UTF-8, so the file was given to no tool": paths(({ path }) =>
      isByteName(path)
    ),
  }).filter(([, list]) => list.length > 0).map(([why, list]) => `${why}: ${someOf(list)}`);
}

/** The whole inner ring: the project's tools, then what only dualring can see. */
export async function runRing(
  request: RingRequest,
  task: Task | undefined,
  oversized: readonly string[],
): Promise<RingResult> {
  const { repo, base } = request;
  const result = await runGates(request);
  const changes = await changesBetween(repo, base, result.tree);
  const [pins, rules] = await Promise.all([
    checkPins(repo, base, result.tree, pinnedOf(task)),
    ruleChanges(repo, base, result.tree, changes, task),
  ]);
  const bounds = boundsOf(task);
  const notes = unseen(changes, oversized);
  const own: (GateResult | false)[] = [
    (pins.length > 0 || !!task?.blueprint) && gateResult("pins", pins),
    rules.length > 0 && gateResult("rules", rules),
    !!bounds && gateResult("scope", outOfBounds(changes, bounds)),
    notes.length > 0 && gateResult("tree", [], notes),
  ];
  return { ...result, gates: [...own.filter((gate) => gate !== false), ...result.gates] };
}
