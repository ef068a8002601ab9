import { completeItem } from "../../plan/complete.ts";
import { command } from "../command.ts";
import { mergeAfter } from "./merge.ts";

export default command({
  summary: "Converge an item's own task, and bring its work into the plan's checkout",
  details: "Refused until the gates and a review have passed on the item's present tree.",
  example: "dualring plan complete I1",
  operands: ["<item>"],
  run: ([id]) =>
    mergeAfter(async (ledger) => {
      await completeItem(ledger, id);
      return { id, said: [`${id} converged. Run record: ${ledger.item(id).proof?.runRecord}`] };
    }),
});
