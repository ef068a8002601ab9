import { writeRulings } from "../../factory/run/mirror.ts";
import { resume } from "../../factory/run/rule.ts";
import { advanceCommand } from "../../factory/run/stops.ts";
import { command } from "../command.ts";
import { openRun } from "./open.ts";

export default command({
  summary: "For a person: lift a run's hard stop, or its own STOP file",
  example: "dualring factory resume login",
  operands: ["[run]"],
  options: { why: { value: "TEXT", help: "goes on record, and to later agents" } },
  async run([name], flags) {
    const run = await openRun(name);
    const lifted = resume(run, flags.why ?? "no reason given");
    writeRulings(run);
    return { json: { run: run.name, lifted }, text: `next: ${advanceCommand(run)}` };
  },
});
