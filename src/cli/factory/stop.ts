import { hardStop } from "../../factory/run/rule.ts";
import { command } from "../command.ts";
import { openRun, reasonIn } from "./open.ts";

export default command({
  summary: "Stop a run until a person resumes it; running jobs are left to finish",
  example: 'dualring factory stop login --why "this needs a migration that the spec rules out"',
  operands: ["[run]"],
  options: { why: { value: "TEXT", required: true, help: "what the person must decide" } },
  async run([name], flags) {
    const run = await openRun(name);
    hardStop(run, reasonIn(flags.why));
    const text = `Stopped. A person resumes it with: dualring factory resume ${run.name}`;
    return { json: { run: run.name, stopped: flags.why }, text };
  },
});
