import { checkPins } from "../anchors/pins.ts";
import { gateResult } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import type { RingRequest, RingResult } from "../gates/request.ts";
import { runGates } from "../gates/runner.ts";
import { changesBetween } from "../git/diff.ts";
import { MAX_UNTRACKED_BYTES } from "../git/outside.ts";
import { someOf } from "../system/text.ts";
import { boundsOf, outOfBounds, pinnedOf, ruleChanges } from "./bounds.ts";
import type { Task } from "./task.ts";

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
  const limit = `${MAX_UNTRACKED_BYTES / 2 ** 20} MB`;
  const own: (GateResult | false)[] = [
    (pins.length > 0 || !!task?.blueprint) && gateResult("pins", pins),
    rules.length > 0 && gateResult("rules", rules),
    !!bounds && gateResult("scope", outOfBounds(changes, bounds)),
    oversized.length > 0 &&
    gateResult("tree", [], [`Untracked and over ${limit}, so not examined: ${someOf(oversized)}`]),
  ];
  return { ...result, gates: [...own.filter((gate) => gate !== false), ...result.gates] };
}
