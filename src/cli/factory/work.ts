import { work } from "../../factory/remote/work.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { findRepo } from "../../git/repo.ts";
import { builderHosts as hosts } from "../../hosts/builders.ts";
import { command } from "../command.ts";
import { typed } from "./typed.ts";

export default command({
  summary: "On a runner: run one dispatched builder, and leave its work on the job's branch",
  details: "Exits 0 whenever there is a branch to push, even if the builder failed; 5 on an error.",
  example: "dualring factory work session-store-01",
  operands: ["<job>"],
  run: ([job]) =>
    typed("WORK: ERROR", async () => {
      const home = findRepo();
      const result = await work({ home, hosts, config: await factoryConfig(home) }, job);
      return {
        json: result,
        text: `WORK: OK branch=${result.branch} exit_code=${result.exit.exit_code}`,
      };
    }),
});
