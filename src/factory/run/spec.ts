import { readFromTree } from "../../git/objects.ts";
import { readText } from "../../system/files.ts";
import { lines } from "../../system/text.ts";
import { commitOn } from "../branch.ts";
import { specPath } from "../layout.ts";
import { titleOf } from "./intake.ts";
import type { Run } from "./run.ts";
import type { Question } from "./state.ts";

const HOW = { silence: "by default", answer: "answered", veto: "by a person's veto" };

export const describeDecision = ({ id, question, choice, by = "answer" }: Question): string =>
  `${id}: ${question} Decided: ${choice} (${HOW[by]}).`;

/** A spec with each decided question listed under its Assumptions heading. */
export function withAssumptions(spec: string, questions: readonly Question[]): string {
  const decided = questions.filter(({ choice }) => choice !== undefined);
  const rows = lines(spec.trimEnd())
    .filter((row) => !decided.some(({ id, question }) => row.startsWith(`- ${id}: ${question}`)));
  const isHeading = (row: string) => /^#+\s+assumptions\b/i.test(row);
  if (decided.length > 0 && !rows.some(isHeading)) rows.push("", "## Assumptions", "");
  const at = rows.findIndex(isHeading) + 1;
  rows.splice(
    rows[at] === "" ? at + 1 : at,
    0,
    ...decided.map((one) => `- ${describeDecision(one)}`),
  );
  return `${rows.join("\n")}\n`;
}

/** The spec as it stands: the draft until issues are filed, and then the one on the branch. */
export async function specOf(run: Run): Promise<string> {
  const { issues, questions } = run.state;
  const { goal } = run.intake;
  const committed = issues.length > 0
    ? await readFromTree(run.home, `refs/heads/${run.branch}`, specPath(run.name))
    : undefined;
  const text = committed ?? readText(run.file("spec.md")) ??
    `# ${titleOf(goal)}\n\n## Goal\n\n${goal}`;
  return withAssumptions(text, questions);
}

export const commitSpec = (run: Run): Promise<string> =>
  commitOn(run.home, run.branch, `Record the spec of ${run.name}`, async () => (
    { [specPath(run.name)]: await specOf(run) }
  ));
