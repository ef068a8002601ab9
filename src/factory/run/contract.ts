import { patchBetween } from "../../git/diff.ts";
import { findRepo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { blocks, quote, section } from "../../review/quote.ts";
import { exists, readText } from "../../system/files.ts";
import { clip, someOf } from "../../system/text.ts";
import { frozenCheck, frozenTests, testsOfRun } from "../checks/frozen.ts";
import { checkPath, reportPath, reportsFolder, specPath, worktreeOf } from "../layout.ts";
import BUILDER from "../prompts/builder.md" with { type: "text" };
import { rulingsOf, WHOLE_RUN } from "./mirror.ts";
import type { Run } from "./run.ts";
import type { Attempt, IssueState } from "./state.ts";
import type { Commission } from "../jobs/commission.ts";

const MOST_QUOTED = 6000;

export const mayTouchOf = (issue: IssueState): string[] => [...issue.mayTouch, ...issue.allowed];

/** The latest work that an earlier attempt left, as a patch. */
async function earlierWork(run: Run, earlier: readonly Attempt[]): Promise<string> {
  for (const { job, base } of earlier.toReversed()) {
    const path = worktreeOf(run.home, run.name, job);
    if (!exists(`${path}/.git`)) continue;
    const worktree = findRepo(path);
    const patch = await patchBetween(worktree, base, (await workingTree(worktree)).tree);
    if (patch) return `${patch}\n`;
  }
  return "";
}

/** All that a fresh builder gets for an issue's latest attempt. It needs nothing else. */
export async function commissionOf(run: Run, issue: IssueState, attempt: Attempt, body: string) {
  const { name, home } = run;
  const { job, base, freeze, route } = attempt;
  const check = run.fast ? undefined : checkPath(name, issue.slug);
  const mayTouch = mayTouchOf(issue);
  const tests = check ? await frozenTests(home, await frozenCheck(home, freeze, check), base) : [];
  const others = await testsOfRun(home, name, freeze, run.state.retired);
  const frozen = [...new Set([...tests, ...others])].filter((path) => !mayTouch.includes(path));
  const earlier = issue.attempts.slice(0, -1);
  const last = earlier.at(-1);
  const [patch, patchFile] = [
    await earlierWork(run, earlier),
    `${reportsFolder(name)}/earlier.patch`,
  ];
  const report = last && readText(run.jobFile(`${last.job}.md`));
  const prompt = blocks(
    BUILDER,
    section(
      "Your job",
      [
        `Job: ${job}`,
        `Report: write it to ${reportPath(name, job)}`,
        `Spec: ${specPath(name)}`,
        check ? `Check: ${check}` : "Check: none; the acceptance criteria and your tests stand in",
        `MAY TOUCH: ${mayTouch.join(", ")}`,
        `MUST NOT TOUCH: ${issue.mustNotTouch.join(", ") || "anything else"}`,
        ...frozen.length > 0
          ? [`Frozen tests, which you must not change: ${someOf(frozen, 30)}`]
          : [],
      ].join("\n"),
    ),
    section(`Issue #${issue.number}: ${issue.title}`, body),
    section("Rulings, which bind you", rulingsOf(run, WHOLE_RUN), rulingsOf(run, issue.slug)),
    section(
      "The attempt before yours",
      last?.evidence && quote("how it ended", clip(last.evidence.join("\n"), MOST_QUOTED)),
      report && quote("its report", report.slice(-MOST_QUOTED)),
      patch && `Its work is in ${patchFile}. Use what is sound (\`git apply\`).`,
    ),
  );
  return {
    run: name,
    job,
    issue: issue.number,
    slug: issue.slug,
    base,
    route,
    mayTouch,
    prompt,
    freeze: check ? freeze : undefined,
    files: patch ? { [patchFile]: patch } : {},
  } satisfies Commission;
}
