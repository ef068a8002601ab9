import { describeFindings } from "../../findings/describe.ts";
import { type SecondOpinion, secondOpinion } from "../../review/second-opinion.ts";
import { EXIT } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { command } from "../command.ts";
import { LEG_OPTIONS, legOptions, notes, surroundings } from "./common.ts";

const EXITS = {
  "pass": EXIT.pass,
  "dry-run": EXIT.pass,
  "rewrite": EXIT.refused,
  "could-not-run": EXIT["could-not-run"],
};

function describe(opinion: SecondOpinion): string {
  const { verdict, task, stale, providers, provider_runs, findings, coverage } = opinion;
  const runs = provider_runs.map(({ name, family, model, outcome, elapsed_s }) =>
    `  ${
      oneLine(`${name} (${[family, model].filter(Boolean).join(", ")})`)
    }: ${outcome}, ${elapsed_s} s`
  );
  const credited = findings.map((one) => ({ ...one, rule: `${one.rule} (${one.providers})` }));
  return [
    verdict === "dry-run"
      ? `Dry run: nothing was reviewed. It would ask ${oneLine(providers.join(", "))}.`
      : `Second opinion: ${verdict}`,
    ...runs,
    stale && "The tree changed during the review, so this is about the earlier one.",
    describeFindings(credited, 6000),
    ...notes(coverage),
    task &&
    `This is not the task's review. \`dualring review\` ${
      verdict === "rewrite" ? "will rule on these blockers" : "gives that"
    }.`,
  ].filter(Boolean).join("\n");
}

export default command({
  summary: "Let other model families look for what the primary review misses",
  details: "It reviews the open task, or --diff; with neither, everything since HEAD. " +
    "Exit status: 0 no blocker, 1 a blocker, 3 no usable answer.",
  example: "dualring hetero-review --profile deepseek,codex --diff main...HEAD",
  options: {
    "diff": {
      value: "RANGE|FILE",
      help: "A..B, A...B, A for all since A, or a patch; leaves any task alone",
    },
    "embedded": { help: "put the result on the open task's record, also with --diff" },
    "task-id": { value: "ID", help: "the task that must be open; with none, the run's name" },
    "blueprint": { value: "FILE", help: "what the change was meant to do" },
    "goal": { value: "TEXT", help: "the same in a sentence" },
    "prior-findings": { value: "JSON|@FILE", help: "what has been found already" },
    "round-index": { value: "N", type: "count", help: "the round, for the progress journal (1)" },
    "security": { help: "add the security focus" },
    ...LEG_OPTIONS,
  },
  async run(_, options) {
    const { diff, blueprint, goal, security, embedded } = options;
    const opinion = await secondOpinion(surroundings(options), {
      ...legOptions(options),
      ...{ diff, blueprint, goal, security, embedded },
      taskId: options["task-id"],
      prior: options["prior-findings"],
      round: options["round-index"] ?? 1,
    });
    const exit = EXITS[opinion.verdict] || (opinion.stale ? EXIT.refused : EXIT.pass);
    return { json: opinion, text: describe(opinion), exit };
  },
});
