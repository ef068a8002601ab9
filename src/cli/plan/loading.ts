import { loadPlan } from "../../plan/load.ts";
import { statusOf } from "../../plan/outlook.ts";
import { findHome } from "../../plan/store.ts";
import { command } from "../command.ts";
import { guardedQueuePath, QUEUE_REF } from "./queue-path.ts";
import { report } from "./report.ts";

const loading = (summary: string, example: string) =>
  command({
    summary,
    example,
    operands: ["[file]"],
    options: {
      "queue-ref": QUEUE_REF,
      "plan-ref": { value: "FILE", help: "the document that the queue was made from" },
      "max-items": { value: "N", type: "count", help: "the breaker's cap on items (50; 0 is off)" },
      "commit": {
        value: "POLICY",
        choices: ["auto-per-stage", "manual", "none"],
        help: "who commits: the agent, a person, or nobody",
      },
    },
    async run([file], options) {
      const home = findHome();
      const plan = await loadPlan(home, guardedQueuePath(home, file ?? options["queue-ref"]), {
        planRef: options["plan-ref"],
        maxItems: options["max-items"],
        commitPolicy: options.commit,
      });
      const total_items = plan.items.length;
      return report(plan, { queue_ref: plan.path, total_items, status: statusOf(plan) });
    },
  });

export const init = loading(
  "Load a frozen queue; its items keep any progress that they had",
  "dualring plan init docs/plan-queues/checkout.queue.md",
);

export const sync = loading("Load the queue again after a revision", "dualring plan sync");
