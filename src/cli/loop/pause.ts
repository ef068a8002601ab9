import { findRepo } from "../../git/repo.ts";
import { pauseTask } from "../../loop/control.ts";
import { situate } from "../../loop/situation.ts";
import { command } from "../command.ts";
import { reasonOf, WHY } from "./why.ts";

export default command({
  summary: "End the turn without converging; the person's next prompt resumes the task",
  example: 'dualring pause --why "The spec does not say which currency to round in"',
  options: { why: WHY },
  async run(_, options) {
    const why = reasonOf(options.why);
    const task = pauseTask(await situate(findRepo()), why);
    return {
      json: { task: task.id, paused: why, converged: false },
      text: "Paused, and recorded as not converged. Tell the person why, and end your turn.",
    };
  },
});
