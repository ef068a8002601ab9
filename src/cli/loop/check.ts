import type { Report } from "../../findings/schema.ts";
import { findRepo } from "../../git/repo.ts";
import { checkAgainst, checkTask } from "../../loop/check.ts";
import { nextStep } from "../../loop/next.ts";
import { situate } from "../../loop/situation.ts";
import { tidy } from "../../loop/tidy.ts";
import { command } from "../command.ts";
import { progressDisplay } from "../gates/progress.ts";
import { FORMATS, reportOutput } from "../gates/render.ts";
import { note } from "../print.ts";

export default command({
  summary: "Run the inner ring on the change",
  details: "The change is the open task's, or with no task everything since HEAD. " +
    "Exit status: 0 pass, 1 fail, 3 a gate could not run.",
  example: "dualring check --base origin/main --format github",
  options: {
    base: { value: "REF", help: "judge all since HEAD and REF parted, trusting no local state" },
    format: { value: "FORMAT", choices: FORMATS, help: "how to print the result (text)" },
    fresh: { help: "reuse no earlier result" },
  },
  async run(_, { base, format, fresh, json }) {
    const repo = findRepo();
    await tidy(repo);
    const display = progressDisplay();
    const onWait = () => note("Waiting for the check that is already running.");
    const options = { fresh, onWait, onProgress: display.update };
    let report: Report;
    let next: string | undefined;
    try {
      if (base !== undefined) report = await checkAgainst(repo, base, { ...options, fresh: true });
      else {
        const before = await situate(repo);
        report = await checkTask(before, options);
        const after = await situate(repo, { ...before.now, tree: report.tree });
        if (after.task && !after.task.implicit) next = nextStep(after).text;
      }
    } finally {
      display.close();
    }
    const output = await reportOutput(report, json ? "json" : format ?? "text");
    return output.text && next ? { ...output, text: `${output.text}\nNext: ${next}` } : output;
  },
});
