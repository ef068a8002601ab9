import { commandOn } from "../anchors/advice.ts";
import { onDisk } from "../anchors/forms.ts";
import { isFrozen, pinOf } from "../anchors/rule.ts";
import { requireIntact } from "../anchors/standing.ts";
import { noteAsFrozen } from "../anchors/write.ts";
import type { Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { someOf } from "../system/text.ts";
import { driftOf, tampered } from "./frozen.ts";
import { parseQueue } from "./queue.ts";
import { DEFAULT_MAX_ITEMS, type Item, type Plan, progressOf, type Settings } from "./state.ts";
import { currentPlan, inTurn, journalOf, makeCurrent } from "./store.ts";
import { upstreamOf } from "./upstream.ts";

export type Overrides = {
  [Key in "planRef" | "maxItems" | "commitPolicy"]?: Settings[Key] | undefined;
};

function refuseIfBusy(items: readonly Item[], what: string): void {
  const busy = items.filter((item) => progressOf(item) === "running").map(({ id }) => id);
  if (busy.length === 0) return;
  throw refused(
    `${what} while work is open on ${someOf(busy)}`,
    "complete, block or skip it first",
  );
}

/** Makes a frozen queue the present plan. Items that it had before keep their progress. */
export const loadPlan = (home: Repo, path: string, overrides: Overrides = {}): Promise<Plan> =>
  inTurn(home, async () => {
    const now = onDisk(home, path);
    const journal = journalOf(home, path);
    const stored = journal.read();
    const earlier = stored.startedAt ? stored : undefined;
    if (now.text === undefined) throw badInput(`${path} does not exist`, "check the spelling");
    const queue = parseQueue(now.text, path);
    await requireIntact(home, now);
    if (!isFrozen(now)) throw refused(`${path} is not frozen`, commandOn("freeze", path));
    if (earlier && driftOf(earlier, now) === "tampered") throw tampered(path);

    const other = currentPlan(home);
    if (other && other.path !== path) refuseIfBusy(other.items, `Cannot leave ${other.path}`);
    const ids = new Set(queue.items.map(({ id }) => id));
    refuseIfBusy(stored.items.filter(({ id }) => !ids.has(id)), "Cannot drop an item");

    const settings: Settings = {
      path,
      digest: pinOf(path, now.text).digest,
      seals: now.record.map(({ seal }) => seal),
      planRef: overrides.planRef ?? queue.planRef ?? earlier?.planRef,
      blueprint: queue.blueprint,
      maxItems: overrides.maxItems ?? queue.maxItems ?? earlier?.maxItems ?? DEFAULT_MAX_ITEMS,
      commitPolicy: overrides.commitPolicy ?? earlier?.commitPolicy ?? "auto-per-stage",
      upstream: upstreamOf(home, path, queue),
    };
    await noteAsFrozen(home, path);
    const plan = journal.append({ type: "loaded", settings, items: queue.items });
    makeCurrent(home, path);
    return plan;
  });
