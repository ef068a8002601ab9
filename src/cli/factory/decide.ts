import { writeRulings } from "../../factory/run/mirror.ts";
import { decide } from "../../factory/run/questions.ts";
import { advanceCommand } from "../../factory/run/stops.ts";
import { type Command, command } from "../command.ts";
import { openRun, RUN_OPTION } from "./open.ts";

const deciding = (by: "answer" | "veto", summary: string): Command =>
  command({
    summary,
    example: `dualring factory ${by} q1 2`,
    operands: ["<question>", "<option>"],
    options: { why: { value: "TEXT", help: "goes on record" }, run: RUN_OPTION },
    async run([id, option], flags) {
      const run = await openRun(flags.run);
      const choice = decide(run, id, option, by, flags.why);
      writeRulings(run);
      return { json: { id, choice, by }, text: `${id}: ${choice}\nnext: ${advanceCommand(run)}` };
    },
  });

export const answer = deciding("answer", "Decide an open question, by an option's number or text");

export const veto = deciding(
  "veto",
  "For a person: overturn a decision, or choose a destructive option",
);
