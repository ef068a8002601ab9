import { blocks, section } from "../../review/quote.ts";
import { plural } from "../../system/text.ts";
import { readReport } from "../jobs/report.ts";
import type { Run } from "../run/run.ts";
import type { IssueState } from "../run/state.ts";
import { SKIPPABLE } from "../run/stops.ts";

const list = (rows: readonly string[]) => rows.map((row) => `- ${row}`).join("\n");
const named = ({ number, title }: IssueState) => `#${number} ${title}`;

/** What the run's own records show. No agent writes any of it. */
export function digestFacts(run: Run): string {
  const { issues, foreign, rulings, retired, stages, closing, freeze, spent } = run.state;
  const merged = issues.filter(({ phase }) => phase === "merged");
  const dropped = issues.filter(({ phase }) => phase === "dropped");
  const concerns = merged.flatMap((issue) => {
    const { job, finishedBy } = issue.attempts.at(-1) ?? {};
    const { status, reason } = readReport(run.jobFile(`${job}.md`));
    if (finishedBy) return [`#${issue.number} was finished by the orchestrator: ${finishedBy}`];
    return status === "COMPLETE_WITH_CONCERNS" ? [`#${issue.number}: ${reason}`] : [];
  });
  const skipped = SKIPPABLE.filter((stage) =>
    stages[stage].state === "skipped" && stage !== "finish"
  );
  return blocks(
    section(
      "Shipped",
      list(merged.map((issue) => {
        const { commit, lines = 0 } = issue.merge ?? {};
        const change = commit ? `${commit.slice(0, 7)}, ${plural(lines, "line")}` : "no change";
        return `${named(issue)} (${change}, ${plural(issue.attempts.length, "attempt")})`;
      })),
    ),
    section(
      "Skipped",
      list([...dropped.map(named), ...foreign.map((why) => `never dispatched: ${why}`)]),
    ),
    section(
      "Risks on record",
      list([
        ...closing?.faults.map((fault) => `NOT VERIFIED, the closing test is red: ${fault}`) ?? [],
        ...dropped.filter(({ fix }) => fix).map((issue) =>
          `a review finding is not fixed: ${named(issue)}`
        ),
        ...skipped.map((stage) => `${stage} was skipped by ruling: ${stages[stage].note}`),
        ...run.state.accepted.map((commit) => `the commit ${commit} was accepted without an audit`),
        ...retired.map((path) => `${path} was retired by ruling`),
        ...closing?.questions.map(({ text }) => `asked by a gate: ${text}`) ?? [],
        ...concerns,
      ]),
    ),
    section(
      "Rulings",
      list(rulings.map(({ subject, line }) => `${subject.replace(/^_/, "")}: ${line}`)),
    ),
    section(
      "Evidence",
      list([
        freeze ? `checks frozen at ${freeze}` : "fast lane: no frozen checks",
        `closing test at ${closing?.commit}: ${stages["closing-test"].note}`,
        ...closing?.gates.map((gate) => `gate ${gate}`) ?? [],
        `docs pass, after the review: ${stages.integrate.note || "none"}`,
        `final review: ${
          stages["final-review"].state === "done" ? stages["final-review"].note : "none"
        }`,
        ...spent.tokens > 0
          ? [`agents reported ${spent.tokens} tokens and $${spent.cost.toFixed(2)}`]
          : [],
      ]),
    ),
  );
}
