import { progressOf } from "../../plan/state.ts";
import { changePlan, findHome } from "../../plan/store.ts";
import { refused } from "../../system/errors.ts";
import { command } from "../command.ts";
import { report } from "./report.ts";

export default command({
  summary: "Lift the plan's breaker, and reopen blocked or skipped items (a person's command)",
  example: "dualring plan resume I2",
  operands: ["[items...]"],
  run: ([ids]) =>
    changePlan(findHome(), (ledger) => {
      const open = ids.map((id) => ledger.item(id)).find((item) => progressOf(item) !== "closed");
      if (open) throw refused(`${open.id} is ${open.status}`, "name blocked or skipped items only");
      ledger.record({ type: "resumed", ids });
      return report(ledger.plan, { reopened: ids });
    }),
});
