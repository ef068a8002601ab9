import { changePlan, findHome } from "../../plan/store.ts";
import { badInput, refused } from "../../system/errors.ts";
import { someOf } from "../../system/text.ts";
import { command } from "../command.ts";
import { report } from "./report.ts";

export default command({
  summary: "Settle one of an item's open decisions",
  details:
    "What is settled before the claim becomes part of the goal that the item is reviewed against.",
  example: 'dualring plan resolve-odp I2 storage --resolution "Use SQLite"',
  operands: ["<item>", "<decision>"],
  options: {
    resolution: { value: "TEXT", required: true, help: "what was decided" },
    defaulted: { help: "nobody was asked; this is the default" },
  },
  run: ([id, decision], { resolution, defaulted }) =>
    changePlan(findHome(), (ledger) => {
      const { decisions, status } = ledger.item(id);
      const found = decisions.find((one) => one.id === decision);
      if (!found) {
        throw badInput(
          `${id} has no decision ${JSON.stringify(decision)}`,
          decisions[0] ? `name one of ${someOf(decisions.map((one) => one.id))}` : "it has none",
        );
      }
      if (!resolution.trim()) throw badInput("--resolution is empty", "say what was decided");
      if (found.resolution && (status === "in_progress" || status === "converged")) {
        throw refused(`${id} was claimed on the present answer`, "block it, then decide again");
      }
      ledger.record({ type: "resolved", id, decision, resolution, defaulted });
      return report(ledger.plan, { item_id: id, odp: decision, resolution, defaulted });
    }),
});
