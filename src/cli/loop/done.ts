import { findRepo, inRepo } from "../../git/repo.ts";
import { converge } from "../../loop/done.ts";
import { plural } from "../../system/text.ts";
import { command } from "../command.ts";

export default command({
  summary: "Converge the task and write its run record, or say what is missing",
  example: "dualring done",
  async run() {
    const repo = findRepo();
    const { task, record, file } = await converge(repo);
    const steps = `${plural(task.inner, "check")} and ${plural(task.outer, "review")}`;
    return {
      json: { ...record, run_record: file },
      text: `${task.id} converged after ${steps}. Run record: ${inRepo(repo, file)}`,
    };
  },
});
