import { superviseJob } from "../../factory/jobs/wrapper.ts";
import { command } from "../command.ts";

export default command({
  summary: "The wrapper that `job run` starts; not for direct use",
  example: "dualring job supervise .dualring/jobs/tests",
  operands: ["<job-dir>"],
  async run([dir]) {
    await superviseJob(dir);
    return { json: { job_dir: dir }, text: "" };
  },
});
