import { userGit } from "../../git/git.ts";
import { mergeCommits } from "../../git/merge-trees.ts";
import { blocks, section } from "../../review/quote.ts";
import { readText, writeAtomic } from "../../system/files.ts";
import { shellCommand } from "../../system/text.ts";
import { push } from "../branch.ts";
import { sweep } from "../merge/sweep.ts";
import { withdrawBranches } from "../remote/dispatch.ts";
import { titleOf } from "../run/intake.ts";
import { writeManifest } from "../run/manifest.ts";
import { flush, post } from "../run/mirror.ts";
import type { Run } from "../run/run.ts";
import { commitSpec } from "../run/spec.ts";
import { STAGES } from "../run/state.ts";
import { stageStop, type Stop } from "../run/stops.ts";
import { inert } from "../trackers/tracker.ts";
import { CLOSING_FILE, closingTest } from "./closing.ts";
import { digestFacts } from "./digest.ts";
import { SUMMARY_FILE } from "./integrate.ts";
import { clearStage } from "./stage.ts";

async function howToMerge(run: Run): Promise<string> {
  const { baseBranch } = run.intake;
  const merge = shellCommand(["git", "merge", "--no-ff", run.branch]);
  if (!baseBranch) return `\`${merge}\``;
  // The base branch may be gone by now, which takes nothing from the advice.
  const trial = await mergeCommits(userGit(run.home.root), [baseBranch, run.branch]).catch(() =>
    undefined
  );
  const warning = trial?.conflicts.length
    ? ` ${baseBranch} has moved, and this will conflict.`
    : "";
  return `\`${shellCommand(["git", "switch", baseBranch])} && ${merge}\`${warning}`;
}

/** Verifies the branch once more, then opens the one pull request or leaves the branch ready. */
async function deliver(run: Run): Promise<Stop | undefined> {
  const { tracking, goal, baseBranch: base, tracker } = run.intake;
  const { state: standing } = run.state.stages.finish;
  const { faults } = standing === "skipped" ? { faults: [] } : await closingTest(run);
  if (faults.length > 0) {
    const advice = `add fix issues to ${run.file("issues")} with their checks, and advance again`;
    const evidence = [...faults.slice(0, 10), `evidence: ${run.file(CLOSING_FILE)}`, advice];
    const hold = { reason: "FAILED" as const, evidence };
    run.record({ type: "stage", stage: "finish", set: { hold } });
    return stageStop(run, "finish", hold);
  }
  await commitSpec(run);
  await flush(run);
  const summary = run.state.stages.integrate.state === "done" && readText(run.file(SUMMARY_FILE));
  const instructions = tracker === "markdown" && section("To merge", await howToMerge(run));
  const digest = inert(blocks(summary, digestFacts(run), instructions));
  writeAtomic(run.file("digest.md"), `${digest}\n`);
  if (run.pushTo) await push(run.home, run.pushTo, `refs/heads/${run.branch}`);
  const url = await run.tracker.deliver({
    title: titleOf(goal),
    base,
    body: `Closes #${tracking}\n\n${digest}`,
  });
  const shipped = url ? run.state.issues.filter(({ phase }) => phase === "merged") : [];
  run.record(
    { type: "run", set: { pullRequest: url ?? null } },
    { type: "stage", stage: "finish", set: { state: "running", hold: null } },
    // The pull request closes the tracking issue when it merges.
    post(tracking, `DIGEST: ${url ?? run.branch}\n\n${digest}`, {
      close: url ? undefined : "completed",
    }),
    ...shipped.map(({ number }) => post(number, `Shipped in ${url}`)),
  );
}

export async function finish(run: Run): Promise<Stop> {
  const { state: standing } = run.state.stages.finish;
  const stop = standing === "waiting" || standing === "skipped" ? await deliver(run) : undefined;
  if (stop) return stop;
  if (standing !== "done") {
    await flush(run);
    if (run.pushTo) await push(run.home, run.pushTo, `refs/heads/${run.branch}`);
    await withdrawBranches(run);
    for (const stage of STAGES) await clearStage(run, stage);
    await sweep(run.home, run.name);
    run.record({ type: "stage", stage: "finish", set: { state: "done" } });
  }
  writeManifest(run);
  const { pullRequest, issues, closing } = run.state;
  const merged = issues.filter(({ phase }) => phase === "merged").length;
  const evidence = [
    `${merged} of ${issues.length} issues are on ${run.branch}`,
    ...closing?.faults.length ? ["NOT VERIFIED: the closing test is red"] : [],
    `digest: ${run.file("digest.md")}`,
  ];
  const next = [
    pullRequest ? `review ${pullRequest}` : (await howToMerge(run)).replaceAll("`", ""),
  ];
  return { reason: "FINISHED", subject: run.name, evidence, next };
}
