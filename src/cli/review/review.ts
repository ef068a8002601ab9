import { REVIEW_WAYS } from "../../config/sections/review.ts";
import { describeFindings } from "../../findings/describe.ts";
import { providerRun } from "../../review/leg-report.ts";
import { type Reviewed, reviewTask } from "../../review/task-review.ts";
import { EXIT } from "../../system/errors.ts";
import { oneLine, plural } from "../../system/text.ts";
import { command, type Output } from "../command.ts";
import { notes, surroundings } from "./common.ts";

function describe({ judgement, stale, reused, source, debate, coverage, next }: Reviewed): string {
  const { verdict, findings } = judgement;
  const who = oneLine([source.kind, source.host, source.model].filter(Boolean).join(", "));
  // The next step lists the findings itself when they are what to work on.
  const listed = !stale && (next.kind === "fix" || next.kind === "rollback") && verdict !== "pass";
  return [
    `Review: ${verdict} (${who})`,
    stale && "The tree changed during the review, so this verdict is stale and counts for nothing.",
    reused && "This tree was reviewed before, and that verdict stands.",
    debate && `Debate: ${debate.ending} after ${plural(debate.rounds, "round")}`,
    !listed && describeFindings(findings),
    ...notes(coverage),
    `Next: ${next.text}`,
  ].filter(Boolean).join("\n");
}

function output(reviewed: Reviewed): Output {
  const { judgement, task, tree, stale, reused, source, coverage, debate, legs } = reviewed;
  const json = {
    task: task.id,
    tree,
    ...judgement,
    ...{ stale, reused, source, coverage },
    debate: debate && { ending: debate.ending, rounds: debate.rounds, reporters: debate.reporters },
    degraded: legs.some(({ outcome }) => outcome === "degraded"),
    provider_runs: legs.map(providerRun),
    progress: reviewed.progress,
    next: reviewed.next.text,
  };
  const exit = judgement.verdict === "pass" && !stale ? EXIT.pass : EXIT.refused;
  return { json, text: describe(reviewed), exit };
}

export default command({
  summary: "Run the outer ring: a fresh, read-only reviewer judges the open task",
  details: "It runs the gates first if they have not passed on this tree, and can take minutes. " +
    "A tree keeps its verdict. Exit status: 0 pass, 1 any other verdict or none yet, " +
    "3 the reviewer gave none.",
  example: "dualring review --hetero deepseek,codex --security",
  options: {
    via: { value: "WHO", choices: REVIEW_WAYS, help: "who gives the primary review" },
    hetero: { value: "PROFILE,...", type: "list", help: "let these profiles challenge it" },
    rounds: { value: "N", type: "count", help: "challenges before a person decides (2)" },
    security: { help: "add the security focus" },
  },
  async run(_, options) {
    const result = await reviewTask(surroundings(), options);
    if (!("instruction" in result)) return output(result);
    const { packets, instruction, coverage } = result;
    const json = { verdict: null, packets, coverage, next: instruction };
    return { json, text: [...notes(coverage), instruction].join("\n"), exit: EXIT.refused };
  },
});
