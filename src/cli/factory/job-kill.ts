import { basename } from "pathe";
import { killJob } from "../../factory/jobs/kill.ts";
import { homeOf } from "../../factory/layout.ts";
import { command } from "../command.ts";
import { jobNamed } from "./job-names.ts";
import { typed } from "./typed.ts";

export default command({
  summary: "End a job and every process that it started",
  details: "Sends TERM, and KILL five seconds later. Exits 0, or 5 on an error.",
  example: "dualring job kill tests",
  operands: ["<job>"],
  run: ([name]) =>
    typed("KILLJOB: ERROR", async () => {
      const dir = jobNamed(homeOf(), name);
      const reaped = await killJob(dir);
      return {
        json: { job_dir: dir, reaped },
        text: `KILLJOB: OK ${basename(dir)} reaped=${reaped}`,
      };
    }),
});
