import { writeRulings } from "../../factory/run/mirror.ts";
import { DECISIONS, rule } from "../../factory/run/rule.ts";
import { advanceCommand } from "../../factory/run/stops.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { openRun, reasonIn, RUN_OPTION } from "./open.ts";

export default command({
  summary: "Record your judgement on an issue or a stage; `advance` then acts on it",
  details: "accept, reject, modify: a PHASE 0 conflict. answer: a blocker. retry: a fresh agent " +
    "with your diagnosis. wait: a stall is fine. finished: you finished the work in its worktree, " +
    "and it is graded as usual. drop: close it unbuilt. retire: a later issue supersedes its " +
    "merged check. skip: go on without a closing stage.",
  example: 'dualring factory rule session-store retry --why "the key must be hashed first"',
  operands: ["<issue-or-stage>", "<decision>"],
  options: {
    why: { value: "TEXT", required: true, help: "goes on record, and to the next agent" },
    allow: { value: "PATH", type: "list", help: "add to the issue's MAY TOUCH" },
    run: RUN_OPTION,
  },
  async run([subject, word], flags) {
    const decision = DECISIONS.find((one) => one === word.toLowerCase());
    if (!decision) {
      throw badInput(`${word} is no decision`, `choose one of: ${DECISIONS.join(", ")}`);
    }
    const run = await openRun(flags.run);
    await rule(run, { subject, decision, why: reasonIn(flags.why), allow: flags.allow });
    writeRulings(run);
    const next = advanceCommand(run);
    return { json: { subject, decision, next }, text: `next: ${next}` };
  },
});
