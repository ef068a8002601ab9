import { outcomeOf } from "../../findings/finding.ts";
import { findRepo, statePath } from "../../git/repo.ts";
import { checkRequest } from "../../loop/check.ts";
import { NO_EXCUSES, withExcuses } from "../../loop/excuses.ts";
import { situate } from "../../loop/situation.ts";
import { withLock } from "../../system/lock.ts";
import { command, group } from "../command.ts";
import { progressDisplay } from "./progress.ts";
import { FORMATS, reportOutput } from "./render.ts";

const one = command({
  summary: "Run one gate on the change",
  details: "The name is a tool's, or a tool's and a folder's, such as vitest:packages/api. " +
    "The result is not recorded: only `dualring check` counts towards `done`.",
  example: "dualring gate ruff",
  operands: ["<name>"],
  options: {
    format: { value: "FORMAT", choices: FORMATS, help: "how to print the result (text)" },
    fresh: { help: "reuse no earlier result" },
  },
  async run([only], { format, fresh, json }) {
    const { runGates } = await import("../../gates/runner.ts");
    const repo = findRepo();
    const display = progressDisplay();
    const report = await withLock(statePath(repo, "check.lock"), async () => {
      const situation = await situate(repo);
      const request = await checkRequest(situation);
      const result = await runGates({ ...request, only, fresh, onProgress: display.update });
      const gates = withExcuses(result.gates, (!situation.parked && situation.task) || NO_EXCUSES);
      return { outcome: outcomeOf(gates), base: request.base, tree: result.tree, gates };
    }).finally(display.close);
    return await reportOutput(report, json ? "json" : format);
  },
});

export default group({
  summary: "List the gates, or run one",
  example: "dualring gate list",
  verbs: { list: () => import("./list.ts") },
  otherwise: one,
});
