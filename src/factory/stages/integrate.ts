import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { blocks } from "../../review/quote.ts";
import { badInput } from "../../system/errors.ts";
import { someOf } from "../../system/text.ts";
import { jobBranch, specPath, worktreeOf } from "../layout.ts";
import { describePostflight, mergeOf, type MergeRequest, postflight } from "../merge/postflight.ts";
import INTEGRATE from "../prompts/integrate.md" with { type: "text" };
import type { Run } from "../run/run.ts";
import { digestFacts } from "./digest.ts";
import { runRecord } from "./final-review.ts";
import { requireHeadings } from "./planning.ts";
import { copyInto, type Stage } from "./stage.ts";

export const SUMMARY_FILE = "summary.md";

/** The docs pass merges like any job, within the bounds of `factory.docs`. */
const docsMerge = (run: Run, place: string, base: string, jobDir?: string): MergeRequest => ({
  run: run.name,
  factoryBranch: run.branch,
  jobBranch: jobBranch(run.name, place),
  worktree: worktreeOf(run.home, run.name, place),
  jobDir,
  base,
  freeze: base,
  mayTouch: run.config.docs,
  mustNotTouch: [specPath(run.name), "**/{AGENTS,CLAUDE,GEMINI,SKILL}*.md"],
  exempt: [],
  check: undefined,
  message: `Update the docs for ${run.name}`,
  pushTo: undefined,
  retired: run.state.retired,
});

export function integrateStage(run: Run): Stage {
  const { builders, strategist, runner } = run.intake;
  return {
    name: "integrate",
    // It runs here, where only the strategist's host is known to exist if builders do not.
    route: run.route(runner === "actions" && !run.fast ? strategist : builders),
    edits: true,
    artifact: SUMMARY_FILE,
    prompt: () => Promise.resolve(blocks(INTEGRATE, runRecord(run), digestFacts(run))),
    accepted: async (place, base) => !!await mergeOf(run.home, docsMerge(run, place, base)),
    async accept({ folder, text, place, base, jobDir }) {
      requireHeadings(SUMMARY_FILE, text, ["Summary"]);
      copyInto(folder, run.file("."), [SUMMARY_FILE]);
      const result = await postflight(run.home, docsMerge(run, place, base, jobDir), run.config);
      if (result.outcome === "unchanged") return { note: "no docs changed" };
      if (result.outcome === "ok") {
        const changes = await changesBetween(run.home, base, `${result.merge}^2`);
        return { note: `updated ${someOf(touchedPaths(changes), 20)}` };
      }
      throw badInput(
        describePostflight(result).join("\n"),
        `change only ${run.config.docs.join(", ")}`,
      );
    },
  };
}
