import { closeItem } from "../../plan/close.ts";
import { badInput } from "../../system/errors.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { command } from "../command.ts";
import { mergeAfter } from "./merge.ts";

const close = (id: string, type: "blocked" | "skipped", why: string) =>
  mergeAfter(async (ledger) => {
    const { item, leftover, snapshot } = await closeItem(ledger, id, type, oneLine(why, 1000));
    const place = item.attempt?.worktree ?? item.kept;
    const drop = snapshot ? ` To set it aside: dualring snapshot restore ${snapshot}` : "";
    const said = [`${id} is ${type}.${place ? ` Its work is kept in ${place}.` : ""}`];
    if (leftover) {
      said.push(
        `Its unreviewed work stays in ${someOf(leftover.files)}, and the next item that is ` +
          `claimed here answers for it.${drop}`,
      );
    }
    return { id, said };
  });

export const block = command({
  summary: "Give up on an item for now; three in a row suspend the plan",
  example: 'dualring plan block I2 --root-cause "the payment sandbox is down"',
  operands: ["<item>"],
  options: { "root-cause": { value: "TEXT", required: true, help: "why it cannot be done" } },
  run([id], { "root-cause": cause }) {
    if (!cause.trim()) throw badInput("--root-cause is empty", "say why it cannot be done");
    return close(id, "blocked", cause);
  },
});

export const skip = command({
  summary: "Leave an item out; what depends on it cannot run",
  example: 'dualring plan skip I3 --reason "done upstream"',
  operands: ["<item>"],
  options: { reason: { value: "TEXT", help: "why, for the record" } },
  run: ([id], { reason = "no reason was given" }) => close(id, "skipped", reason),
});
