import { basename, join } from "pathe";
import { blocks, quote, section } from "../../review/quote.ts";
import { badInput } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { clip, someOf } from "../../system/text.ts";
import { linesAfter } from "../jobs/report.ts";
import { issuesFolder, runFolder, specPath } from "../layout.ts";
import DRAFTS from "../prompts/drafts.md" with { type: "text" };
import FAST_REVIEW from "../prompts/fast-review.md" with { type: "text" };
import FINAL_REVIEW from "../prompts/final-review.md" with { type: "text" };
import { mayTouchOf } from "../run/contract.ts";
import { markdownIn, readDrafts } from "../run/drafts.ts";
import { post, rulingsOf } from "../run/mirror.ts";
import { fileIssues, withPublishing } from "../run/publish.ts";
import type { Run } from "../run/run.ts";
import { CLOSING_FILE } from "./closing.ts";
import { copyInto, type Stage } from "./stage.ts";

const MOST_QUOTED = 40_000;

/** Where a later agent finds what the run has done. */
export const runRecord = (run: Run): string =>
  section(
    "The run",
    `Spec: ${specPath(run.name)}\nDiff: \`git diff ${run.intake.base} HEAD -- . ':!${
      issuesFolder(run.name)
    }'\``,
    quote(
      "issues",
      run.state.issues.map(({ number, slug, phase, title }) =>
        `#${number} ${slug} (${phase}): ${title}`
      ).join("\n"),
    ),
  );

function findingsToJudge(run: Run, limit: number): string {
  const { closing, issues } = run.state;
  const rulings = issues.map(({ slug }) => ({ slug, text: rulingsOf(run, slug) }));
  const questions = closing?.questions.map(({ text }) => text).join("\n");
  return blocks(
    section(
      "Closing test pass",
      quote("output", clip(readText(run.file(CLOSING_FILE)) ?? "", limit)),
    ),
    section("Open questions", questions && quote("from the gates", questions)),
    section("Rulings on issues", ...rulings.map(({ slug, text }) => text && quote(slug, text))),
  );
}

/** The number of findings in a review, from its one verdict line. */
export function findingsIn(review: string): number {
  const verdicts = new Set(linesAfter(review, /^REVIEW:/).map((line) => line.replace(/\.$/, "")));
  const [verdict = ""] = verdicts;
  const count = verdict === "GREEN" ? "0" : /^FINDINGS n=([1-9]\d*)$/.exec(verdict)?.[1];
  if (verdicts.size === 1 && count) return Number(count);
  throw badInput(
    "review.md needs exactly one verdict",
    "end it with REVIEW: GREEN or REVIEW: FINDINGS n=<count>",
  );
}

export function finalReviewStage(run: Run): Stage {
  const route = run.route(run.intake.strategist);
  return {
    name: "final-review",
    route: { ...route, effort: route.effort && "medium" },
    edits: false,
    artifact: "review.md",
    async prompt() {
      const { children } = await run.tracker.read(run.intake.tracking);
      const own = children.filter((child) =>
        run.state.issues.some(({ number }) => number === child.number)
      );
      const contracts = own.map(({ number, body }) => `#${number}\n${body}`).join("\n\n");
      return blocks(
        ...[FINAL_REVIEW, DRAFTS, runRecord(run), findingsToJudge(run, MOST_QUOTED)],
        section("The issues' contracts", quote("issues", clip(contracts, 2 * MOST_QUOTED))),
      );
    },
    accept({ worktree, folder, text }) {
      const { closing, issues } = run.state;
      const findings = findingsIn(text);
      const open = closing?.questions.map(({ id }) => id).filter((id) => !text.includes(id)) ?? [];
      if (open.length > 0) {
        throw badInput(`review.md does not rule on ${someOf(open)}`, "name each by its id");
      }
      if (findings === 0 && closing?.faults[0]) {
        throw badInput(`the verdict is GREEN, but the closing test is red: ${closing.faults[0]}`);
      }
      const filed = issues.map(({ slug }) => slug);
      const reused = markdownIn(worktree.root, `${runFolder(run.name)}/review/issues`).find((
        file,
      ) => filed.includes(basename(file, ".md")));
      if (reused) throw badInput(`${reused} has the name of an earlier issue`, "rename it");
      const fixes = readDrafts(worktree.root, run.name, filed, true)
        .filter(({ check }) => check?.file.includes("/review/checks/"));
      if (findings === 0 && fixes.length > 0) {
        throw badInput("the verdict is GREEN, but there are fix issues");
      }
      if (findings > 0 && (fixes.length === 0 || !readText(join(folder, "review-spec.md")))) {
        throw badInput(
          "findings need review-spec.md, review/issues/ and review/checks/",
          "write them",
        );
      }
      copyInto(folder, run.file("."), ["review.md", "review-spec.md", "review"]);
      const note = findings > 0 ? `FINDINGS n=${findings}` : "GREEN";
      return Promise.resolve({
        note,
        events: [post(run.intake.tracking, `REVIEW: ${note}\n\n${text}`)],
      });
    },
  };
}

const FAST_REVIEW_SLUG = "closing-review";

/** The fast lane's review is one more issue, whose builder finds the defects and fixes them. */
export async function fileFastReview(run: Run): Promise<void> {
  const { issues } = run.state;
  const mayTouch = [...new Set(issues.flatMap(mayTouchOf))];
  const slug = `${FAST_REVIEW_SLUG}${
    issues.some((one) => one.slug === FAST_REVIEW_SLUG && !one.fix) ? "-2" : ""
  }`;
  const { children } = await run.tracker.read(run.intake.tracking);
  const criteria = children.filter((child) =>
    issues.some(({ number, fix }) => number === child.number && !fix)
  )
    .map(({ body }) => body).join("\n\n");
  // In a fence, the other issues' own labels are not read as this one's.
  const quoted = blocks(
    runRecord(run),
    quote("acceptance criteria", clip(criteria, 20_000)),
    findingsToJudge(run, 20_000),
  );
  const fence = "`".repeat(
    Math.max(3, ...Array.from(quoted.matchAll(/`+/g), ([ticks]) => ticks.length)) + 1,
  );
  const body = blocks(
    FAST_REVIEW,
    `MAY TOUCH: \`${mayTouch.join("`, `")}\``,
    `${fence}\n${quoted}\n${fence}`,
  );
  run.record({ type: "stage", stage: "final-review", set: { state: "running" } });
  const draft = {
    slug,
    title: "Review the run, and fix what is wrong",
    body,
    mayTouch,
    mustNotTouch: [],
  };
  await withPublishing(
    run,
    () =>
      fileIssues(run, [{
        ...draft,
        blockedBy: [],
        taskClass: "",
        minutes: 0,
        check: undefined,
      }]),
  );
  run.record({
    type: "stage",
    stage: "final-review",
    set: { state: "done", note: `by the builder of ${slug}` },
  });
}
