import { findRepo } from "../../git/repo.ts";
import { excuseFinding } from "../../loop/control.ts";
import { nextStep } from "../../loop/next.ts";
import { situate } from "../../loop/situation.ts";
import { command } from "../command.ts";
import { reasonOf, WHY } from "./why.ts";

const excuse = (type: "waive" | "contest", summary: string, example: string, result: string) =>
  command({
    summary,
    example,
    operands: ["<finding>"],
    options: { why: WHY },
    async run([id], options) {
      const why = reasonOf(options.why);
      const before = await situate(findRepo());
      const { finding, trailer } = excuseFinding(before, type, id, why);
      const next = nextStep(await situate(before.repo, before.now)).text;
      return {
        json: { finding, why, trailer, next },
        text: `${result}\nFor \`check --base\`, add this commit trailer: ${trailer}\nNext: ${next}`,
      };
    },
  });

export const waive = excuse(
  "waive",
  "Let a finding through (a person's decision)",
  'dualring waive 3f2a9c1e --why "The vendor file is generated"',
  "Waived for this task.",
);

export const contest = excuse(
  "contest",
  "Turn a blocker that depends on intent into a question for the review",
  'dualring contest 3f2a9c1e --why "The goal removes the feature that this tested"',
  "It is now a question, which the review or the person must rule on.",
);
