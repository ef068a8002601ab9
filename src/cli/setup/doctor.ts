import { diagnose } from "../../arm/doctor/doctor.ts";
import { findRepo } from "../../git/repo.ts";
import { EXIT } from "../../system/errors.ts";
import { VERSION } from "../../system/self.ts";
import { command } from "../command.ts";
import { describeChecks } from "./describe.ts";

export default command({
  summary: "Check that the hooks and tools really work here, and say how to fix what does not",
  details: "It runs each installed hook as its host would, on a scratch project, and changes " +
    "nothing. Exit status: 0 if nothing failed, else 1.",
  example: "dualring doctor",
  async run() {
    const checks = await diagnose(findRepo());
    const ok = checks.every(({ status }) => status !== "fail");
    return {
      json: { ok, version: VERSION, checks },
      text: describeChecks(checks),
      exit: ok ? EXIT.pass : EXIT.refused,
    };
  },
});
