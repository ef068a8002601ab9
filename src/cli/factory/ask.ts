import { flush } from "../../factory/run/mirror.ts";
import { announce, ask, checkedAsking } from "../../factory/run/questions.ts";
import { issueNamed } from "../../factory/run/state.ts";
import { describeStop } from "../../factory/run/stops.ts";
import { badInput, refused } from "../../system/errors.ts";
import { command } from "../command.ts";
import { openRun, reasonIn, RUN_OPTION } from "./open.ts";

export default command({
  summary: "Put a question to the person, with a default that silence takes",
  details: "Add (destructive) to an option that cannot be undone: silence never picks it.",
  example:
    'dualring factory ask "Which hash?" --option argon2 --option bcrypt --default argon2 --why "the newer"',
  operands: ["<question>"],
  options: {
    option: { value: "TEXT", type: "list", help: "one choice" },
    default: { value: "OPTION", required: true, help: "what you would choose" },
    why: { value: "TEXT", required: true, help: "and why" },
    issue: {
      value: "NAME",
      help: "a blocked issue, which the decision then sends to a fresh builder",
    },
    run: RUN_OPTION,
  },
  async run([question], { option: options, default: proposed, why, issue, run: name }) {
    const run = await openRun(name);
    const reason = issue && issueNamed(run.state, issue)?.hold?.reason;
    if (issue && reason !== "BLOCKED" && reason !== "PHASE0") {
      throw badInput(`${issue} is not a blocked issue`, `dualring factory status ${run.name}`);
    }
    ask(run, [checkedAsking({ question, options, proposed, why: reasonIn(why), issue })]);
    const stops = announce(run);
    if (stops.length === 0) throw refused("That question has been asked already");
    await flush(run);
    return { json: { stops }, text: stops.map(describeStop).join("\n") };
  },
});
