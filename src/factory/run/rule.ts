import { badInput, refused } from "../../system/errors.ts";
import { remove } from "../../system/files.ts";
import { readMeta } from "../jobs/files.ts";
import { killJob } from "../jobs/kill.ts";
import { checkPath, jobDirOf } from "../layout.ts";
import { post, ruling, WHOLE_RUN } from "./mirror.ts";
import { CEILING } from "./publish.ts";
import type { Run } from "./run.ts";
import {
  isClosed,
  issueNamed,
  type IssueState,
  type RunEvent,
  type RunState,
  type StageName,
  STAGES,
} from "./state.ts";
import { issueStop, SKIPPABLE, THIRD_STRIKE } from "./stops.ts";

export const DECISIONS = [
  "accept",
  "reject",
  "modify",
  "answer",
  "retry",
  "wait",
  "finished",
  "drop",
  "skip",
  "retire",
] as const;
export type Decision = (typeof DECISIONS)[number];

export interface Ruling {
  subject: string;
  decision: Decision;
  why: string;
  /** More paths for the issue's MAY TOUCH. */
  allow: readonly string[];
}

/** Whether a decision makes sense for an issue as it stands. */
function fits(decision: Decision, issue: IssueState): boolean {
  const { phase, hold, failures, attempts } = issue;
  if (isClosed(issue)) return decision === "retire" && phase === "merged";
  if (decision === "drop") return true;
  if (decision === "wait") return hold?.reason === "STALL";
  if (decision === "finished") {
    return attempts.length > 0 && (phase === "held" || phase === "ended");
  }
  if (decision === "retry") return phase !== "pending" && failures < THIRD_STRIKE;
  const asks = hold?.reason === "PHASE0" || hold?.reason === "BLOCKED";
  return asks && decision !== "skip" && decision !== "retire";
}

function onIssue(run: Run, state: RunState, issue: IssueState, given: Ruling): RunEvent[] {
  const { decision, why, allow } = given;
  const { slug, number, hold } = issue;
  if (!fits(decision, issue)) {
    const standing = hold ? `${hold.reason}, with ${issue.failures} failures` : issue.phase;
    throw refused(
      `${slug} is ${standing}: ${decision} does not apply`,
      ...hold ? issueStop(run, issue, hold).next : [],
    );
  }
  const label = decision === "answer" ? "ANSWER:" : `RULING: ${decision.toUpperCase()} -`;
  const also = allow.length > 0 ? ` MAY TOUCH also: ${allow.join(", ")}` : "";
  const events = ruling(slug, number, `${label} ${why}${also}`);
  const set = { hold: null, allowed: [...issue.allowed, ...allow] };
  if (decision === "retire") {
    events.push({ type: "run", set: { retired: [...state.retired, checkPath(run.name, slug)] } });
  } else if (decision === "wait") {
    events.push({ type: "issue", slug, set, attempt: { excusedAt: Date.now() } });
  } else if (decision === "finished") {
    events.push({
      type: "issue",
      slug,
      set: { ...set, phase: "ended" },
      attempt: { finishedBy: why },
    });
  } else if (decision === "drop") {
    const killsInARow = state.killsInARow + 1;
    const stop = killsInARow >= 2 && { hardStop: `two issues in a row were dropped, last ${slug}` };
    events.push(
      { type: "issue", slug, set: { ...set, phase: "dropped" } },
      { type: "run", set: { killsInARow, ...stop } },
      post(number, "KILL", { close: "not planned" }),
    );
  } else {
    const without = state.issues.filter(({ phase }) => phase === "dropped").map((one) =>
      one.number
    );
    events.push({ type: "issue", slug, set: { ...set, phase: "pending", without } });
  }
  return events;
}

function onStage(
  run: Run,
  state: RunState,
  stage: StageName,
  { decision, why }: Ruling,
): RunEvent[] {
  const { hold, current, tries, state: standing } = state.stages[stage];
  const events = ruling(
    WHOLE_RUN,
    run.intake.tracking,
    `RULING: ${decision.toUpperCase()} ${stage} - ${why}`,
  );
  const cleared = { hold: null, current: null, last: null };
  if (decision === "wait" && hold?.reason === "STALL" && current) {
    const set = { hold: null, current: { ...current, excusedAt: Date.now() } };
    return [...events, { type: "stage", stage, set }];
  }
  if (decision === "retry" && (hold || current)) {
    return [...events, { type: "stage", stage, set: { ...cleared, ladderFrom: tries } }];
  }
  if (
    decision === "skip" && SKIPPABLE.includes(stage) && standing !== "done" &&
    (hold || stage !== "finish")
  ) {
    return [...events, { type: "stage", stage, set: { ...cleared, state: "skipped", note: why } }];
  }
  throw refused(`The stage ${stage} is ${hold?.reason ?? standing}: ${decision} does not apply`);
}

/** Records the orchestrator's judgement. `advance` then acts on it. */
export async function rule(run: Run, given: Ruling): Promise<void> {
  const { subject, decision } = given;
  const eventsFor = (state: RunState) => {
    if (state.stages.finish.state === "done") throw refused(`The run ${run.name} is finished`);
    const issue = issueNamed(state, subject) ??
      state.issues.find(({ number }) => `${number}` === subject.replace(/^#/, ""));
    const stage = STAGES.find((name) => name === subject);
    if (stage && (!issue || state.stages[stage].hold)) {
      return { job: state.stages[stage].current?.job, events: onStage(run, state, stage, given) };
    }
    if (issue) {
      return { job: issue.attempts.at(-1)?.job, events: onIssue(run, state, issue, given) };
    }
    if (decision === "accept" && /^[\da-f]{7,64}$/.test(subject)) {
      const text = `RULING: ACCEPT the unaudited commit ${subject} - ${given.why}`;
      const accepted: RunEvent = { type: "run", set: { accepted: [...state.accepted, subject] } };
      return {
        job: undefined,
        events: [accepted, ...ruling(WHOLE_RUN, run.intake.tracking, text)],
      };
    }
    throw badInput(
      `The run has no issue or stage ${subject}`,
      `dualring factory status ${run.name}`,
    );
  };
  let job: string | undefined;
  run.journal.update((state, add) => {
    const found = eventsFor(state);
    job = found.job;
    found.events.forEach((event) => add(event));
  });
  const dir = job && jobDirOf(run.home, run.name, job);
  if (dir && decision !== "wait" && decision !== "retire" && readMeta(dir)) await killJob(dir);
}

/** Stops a run until a person resumes it, as for scope that grows past the spec. */
export function hardStop(run: Run, why: string): void {
  run.record(
    { type: "run", set: { hardStop: why } },
    post(run.intake.tracking, `DIGEST: hard stop: ${why}`),
  );
}

/** A person lifts the run's hard stop and its own STOP file. Gives what was lifted. */
export function resume(run: Run, why: string): string[] {
  const { hardStop: stopped, ceilingLifted } = run.state;
  const file = run.stopFile();
  if (file && file.which !== "run-stop") {
    throw refused(`${file.path} stops every run`, "remove it yourself once they may all go on");
  }
  const lifted = [stopped, file?.path].flatMap((one) => one ?? []);
  if (lifted.length === 0) throw refused(`The run ${run.name} is not stopped`);
  const ceiling = ceilingLifted || !!stopped?.startsWith(CEILING);
  run.record(
    { type: "run", set: { hardStop: null, killsInARow: 0, ceilingLifted: ceiling } },
    ...ruling(
      WHOLE_RUN,
      run.intake.tracking,
      `RULING: RESUME after "${lifted.join("; ")}" - ${why}`,
    ),
  );
  if (file) remove(file.path);
  return lifted;
}
