import { nextStepOf, outlookOf, statusOf, summaryOf } from "../../plan/outlook.ts";
import type { Item } from "../../plan/state.ts";
import { findHome, requirePlan } from "../../plan/store.ts";
import { itemView } from "../../plan/views.ts";
import { command } from "../command.ts";

const idsOf = (items: readonly Item[]) => items.map(({ id }) => id);

export default command({
  summary: "Name the item in progress or the next one, and all that can start now",
  example: "dualring plan next",
  run() {
    const plan = requirePlan(findHome());
    const outlook = outlookOf(plan);
    const { running, unmerged, ready, waiting } = outlook;
    const [status, summary, next] = [statusOf(plan), summaryOf(plan), nextStepOf(plan, outlook)];
    const item = running[0] ?? ready[0];
    const stalled = !item && status !== "done" && unmerged.length === 0;
    const json = {
      ...item && { item: itemView(item) },
      ...status === "done" && { done: true },
      ...stalled && {
        stalled,
        deadlock: waiting.length > 0,
        pending: waiting.map(({ item }) => item.id),
        unsatisfied_deps: Object.fromEntries(waiting.map(({ item, on }) => [item.id, on])),
      },
      ready: idsOf(ready),
      in_progress: idsOf(running),
      unmerged: idsOf(unmerged),
      ...{ status, summary, next },
    };
    return { json, text: `${summary}\n${next}` };
  },
});
