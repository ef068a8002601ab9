import { couldNotRun, describeFailure, Failure } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { isLocked, withLock } from "../../system/lock.ts";
import { pause, waitFor } from "../../system/pause.ts";
import { lines } from "../../system/text.ts";
import { canary } from "../stages/canary.ts";
import { closingTest } from "../stages/closing.ts";
import { fileFastReview, finalReviewStage } from "../stages/final-review.ts";
import { finish } from "../stages/finish.ts";
import { integrateStage } from "../stages/integrate.ts";
import { hardenStage, specStage } from "../stages/planning.ts";
import { runStage } from "../stages/stage.ts";
import { Build, type Pace } from "./build.ts";
import { draftFiles, unfiled } from "./drafts.ts";
import { flush } from "./mirror.ts";
import { publish } from "./publish.ts";
import { announce, settleOverdue, undecided } from "./questions.ts";
import type { Run } from "./run.ts";
import { isClosed, isOver, type StageName, STAGES } from "./state.ts";
import { advanceCommand, halted, REASONS, type Stop } from "./stops.ts";
import { runStatePath } from "./store.ts";

export interface AdvanceOptions {
  /** End before this stage. */
  until?: StageName | undefined;
  /** End after this long, leaving jobs to run. */
  seconds?: number | undefined;
  keepGoing: boolean;
}

const QUESTION_POLL_MS = 200;

export const advanceLock = (run: Pick<Run, "home" | "name">): string =>
  runStatePath(run.home, run.name, "advance.lock");

/** The stage that a run is at. Issues that are filed late take it back to a wave. */
export function stageOf(run: Run): StageName {
  const { stages, issues } = run.state;
  if (stages.finish.state === "running" || stages.finish.state === "done") return "finish";
  const early = (["canary", "spec", "harden"] as const).find((name) => !isOver(stages[name]));
  if (early) return early;
  const reviewed = isOver(stages["final-review"]);
  const drafts = unfiled(run.home.root, run.name, issues.map(({ slug }) => slug));
  if (issues.every(({ phase }) => phase === "dropped") || drafts.length > 0) return "freeze";
  if (!issues.every(isClosed)) return reviewed ? "fix-wave" : "build";
  if (!reviewed) return isOver(stages["closing-test"]) ? "final-review" : "closing-test";
  return isOver(stages.integrate) ? "finish" : "integrate";
}

async function freezeDrafts(run: Run): Promise<Stop | undefined> {
  const again = `correct the drafts in ${run.file(".")}, then: ${advanceCommand(run)}`;
  try {
    const { problems, freeze_sha } = await publish(run);
    if (freeze_sha || run.state.hardStop) return;
    const accept =
      `or freeze them as they are: dualring factory freeze ${run.name} --accept "<why>"`;
    return { reason: "DRAFTS", subject: run.name, evidence: problems, next: [again, accept] };
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === "could-not-run") throw error;
    return {
      reason: "DRAFTS",
      subject: run.name,
      evidence: lines(describeFailure(error)),
      next: [again],
    };
  }
}

/** Does one stage's work. Gives what stops the run there, if anything does. */
async function step(
  run: Run,
  stage: StageName,
  build: Build,
  pace: Pace,
): Promise<Stop[] | Stop | void> {
  const skip = (note: string) =>
    void run.record({ type: "stage", stage, set: { state: "skipped", note } });
  const untried = run.state.stages[stage].tries === 0;
  const drafted = untried && draftFiles(run.home.root, run.name).length > 0;
  switch (stage) {
    case "canary":
      return await canary(run);
    case "spec":
      if (run.fast || drafted || (untried && exists(run.file("spec.md")))) return skip("given");
      return await runStage(run, specStage(run), pace);
    case "harden":
      return run.fast || drafted ? skip("given") : await runStage(run, hardenStage(run), pace);
    case "freeze":
      return await freezeDrafts(run);
    case "build":
    case "fix-wave":
      return await build.untilJudgement();
    case "closing-test":
      return void await closingTest(run);
    case "final-review":
      if (!run.state.stages["final-review"].current) await closingTest(run);
      return run.fast
        ? await fileFastReview(run)
        : await runStage(run, finalReviewStage(run), pace);
    case "integrate":
      return await runStage(run, integrateStage(run), pace);
    case "finish":
      return await finish(run);
  }
}

async function untilJudgement(run: Run, options: AdvanceOptions): Promise<Stop[]> {
  const end = options.seconds === undefined ? Infinity : Date.now() + options.seconds * 1000;
  const ending = (reason: Stop["reason"], why: string): Stop => (
    { reason, subject: stageOf(run), evidence: [why], next: [advanceCommand(run)] }
  );
  const pace: Pace = {
    keepGoing: options.keepGoing,
    timeUp: () => Date.now() > end ? ending("WAITING", "the time is up; jobs go on") : undefined,
  };
  const build = new Build(run, pace);
  if (run.state.stages.finish.state === "done") return [await finish(run)];
  const before = halted(run);
  if (before) return [before];
  await run.tracker.preflight();

  for (let grounded = false;;) {
    const stage = stageOf(run);
    // A freeze that was cut short leaves records that disagree until it is done again.
    const drift = grounded || stage === "freeze" ? undefined : await build.ground();
    if (drift) return [drift];
    grounded = stage !== "freeze";
    if (stage !== stageOf(run)) continue;
    const asked = announce(run);
    if (asked.length > 0 && run.config.rulingSeconds > 0) return asked;
    await settleOverdue(run);
    const interruption = halted(run);
    if (interruption) return [interruption];
    const building = stage === "build" || stage === "fix-wave";
    if (!building && undecided(run.state).length > 0) {
      await flush(run);
      const late = pace.timeUp();
      if (late) return [late];
      await pause(QUESTION_POLL_MS);
      continue;
    }
    if (stage !== stageOf(run)) continue;
    const position = STAGES.indexOf(
      stage === "freeze" && isOver(run.state.stages["final-review"]) ? "fix-wave" : stage,
    );
    if (options.until && position >= STAGES.indexOf(options.until)) {
      return [ending("REACHED", `the next stage is ${stage}`)];
    }
    const stops = [await step(run, stage, build, pace) ?? []].flat();
    if (stops.length > 0) return stops;
    grounded = false;
  }
}

/**
 * Does all that needs no judgement, and gives the reasons for which it stopped, the gravest first.
 * Each step is on record before or as it is taken, so this can be killed and run again.
 */
export async function advance(run: Run, options: AdvanceOptions): Promise<Stop[]> {
  // A killed one needs a moment to let go.
  if (!await waitFor(() => !isLocked(advanceLock(run)), 1000)) {
    throw couldNotRun(
      `Another advance of ${run.name} is running`,
      `dualring factory status ${run.name}`,
    );
  }
  return await withLock(advanceLock(run), async () => {
    const stops = await untilJudgement(run, options);
    if (stops[0]?.reason !== "DRIFT") await flush(run);
    const order = Object.keys(REASONS);
    return stops.sort((a, b) => order.indexOf(a.reason) - order.indexOf(b.reason));
  });
}
