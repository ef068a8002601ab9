import { loadConfig } from "../config/load.ts";
import { describeFindings, describeNotRun } from "../findings/describe.ts";
import { findingsOf, isBlocker } from "../findings/finding.ts";
import type { Report } from "../findings/schema.ts";
import { weakening, wiringOf } from "../gates/rules/wiring.ts";
import { isRebasing } from "../git/moves.ts";
import type { Repo } from "../git/repo.ts";
import { checkTask } from "../loop/check.ts";
import type { LoopEvent, StopAnswer } from "../loop/events.ts";
import { nextStep } from "../loop/next.ts";
import { isReviewing } from "../loop/reviewing.ts";
import { situate, type Situation } from "../loop/situation.ts";
import { type Turn, turnOf } from "../loop/state.ts";
import { record, requireTask } from "../loop/store.ts";
import { isHalted, type Task } from "../loop/task.ts";
import { alarm } from "../system/alarm.ts";
import { oneLine, plural } from "../system/text.ts";
import { noteChange } from "./activity.ts";
import { block, type Decision, type EventAt, tell } from "./event.ts";
import { observe } from "./observe.ts";
import { otherWorkplaces } from "./workplaces.ts";

const BLOCKS_ON_A_TREE = 3;
const BLOCKS_IN_A_TURN = 7;
const WAY_OUT = "If you cannot, or need the person, run `dualring pause --why TEXT`.";

interface Answer {
  answer: StopAnswer;
  /** For the agent if it is sent back, else for the person. */
  text?: string | undefined;
  /** An implicit task ends with its gates green. */
  ends?: true;
}

const ALLOW: Answer = { answer: "allowed" };
const unverified = (why: string): Answer => ({ answer: "unverified", text: why });

function onBlockers(report: Report, situation: Situation): Answer {
  const blockers = findingsOf(report.gates).filter(isBlocker);
  const next = nextStep(situation);
  return {
    answer: "blocked",
    text: [
      `not done: ${plural(blockers.length, "blocker")}.`,
      describeFindings(blockers, 1300),
      next.kind === "review" ? oneLine(next.text) : "Fix them; `dualring check` lists all.",
      blockers.some((finding) => finding.contestable) &&
      "If one with an [id] is meant, run `dualring contest <id> --why TEXT`.",
      WAY_OUT,
    ].filter(Boolean).join("\n"),
  };
}

/** The answer once the gates have spoken. */
function onReport(report: Report, situation: Situation): Answer {
  const task = requireTask(situation.task);
  const next = nextStep(situation);
  if (isHalted(task) && !situation.parked) return unverified(`not converged. ${next.text}`);
  const unreviewed = task.reviewFailure?.tree === report.tree && next.kind === "review";
  if (report.outcome === "fail") return onBlockers(report, situation);
  if (report.outcome === "could-not-run") {
    return unverified(`the work is not verified. ${describeNotRun(report.gates)}`);
  }
  if (situation.parked) return unverified(`not converged. ${next.text}`);
  if (unreviewed) {
    return unverified(`not converged: the review could not run. ${task.reviewFailure?.why}`);
  }
  if (!task.implicit) return { answer: "blocked", text: `not done. ${next.text}\n${WAY_OUT}` };
  const questions = findingsOf(report.gates).filter((finding) => finding.question);
  const text = `the gates passed, with questions for you:\n${describeFindings(questions)}`;
  return { ...ALLOW, ends: true, text: questions.length > 0 ? text : undefined };
}

/** The report, or nothing if it does not come within the stop budget. */
async function checkInTime(situation: Situation, task: Task, turn: Turn) {
  const { budgetSeconds } = (await loadConfig(situation.repo, task.base)).stop;
  const outOfTime = new AbortController();
  // This tree has outlasted the budget before, so only a result that is already there will do.
  if (turn.slowOn === situation.now.tree) outOfTime.abort();
  const callOff = alarm(budgetSeconds * 1000, () => outOfTime.abort());
  try {
    return await checkTask(situation, { atStop: true, signal: outOfTime.signal });
  } catch (error) {
    if (!outOfTime.signal.aborted) throw error;
  } finally {
    callOff();
  }
}

async function judge(situation: Situation, task: Task, turn: Turn): Promise<Answer> {
  const { repo, now } = situation;
  if (task.paused) return unverified(`paused, not converged: ${oneLine(task.paused.why, 600)}`);
  if (isHalted(task) && !situation.parked) {
    return unverified(`not converged. ${nextStep(situation).text}`);
  }
  if (isRebasing(repo)) return unverified("the work is not verified: a rebase is half way.");
  const report = await checkInTime(situation, task, turn);
  if (report) return onReport(report, await situate(repo, { ...now, tree: report.tree }));
  if (turn.slowOn) {
    return unverified("the work is not verified: the check outlasts the stop budget.");
  }
  return { answer: "slow", text: "the check takes too long to run here. Run `dualring check`." };
}

/** No loop is unbounded: after enough blocks the agent may stop, and the person is told. */
function bounded(answer: Answer, turn: Turn, tree: string): Answer {
  const onTree = turn.blockedOn?.tree === tree ? turn.blockedOn.times : 0;
  const enough = onTree >= BLOCKS_ON_A_TREE || turn.blocks >= BLOCKS_IN_A_TURN;
  if (!enough || (answer.answer !== "blocked" && answer.answer !== "slow")) return answer;
  const text = `not converged: the agent stopped after ${
    plural(turn.blocks, "refusal")
  }.\n${answer.text}`;
  return { answer: "released", text };
}

async function changedSomething(
  { repo, task, state, now }: Situation,
  turn: Turn,
): Promise<boolean> {
  if (turn.writers.length === 0) return false;
  const start = task?.implicit ? task.base : task ? undefined : state.baseline?.tree;
  if (turn.tree !== now.tree && start !== now.tree) return true;
  const wiring = await wiringOf(repo);
  const before = task?.wiring ?? {};
  return Object.keys({ ...before, ...wiring }).some((file) =>
    task && weakening(before[file], wiring[file])
  );
}

/** An agent may give up a plan's item by itself, and the person must hear what that left behind. */
function givenUp({ state: { task }, now }: Situation, turn: Turn): Answer | undefined {
  const dropped = task?.endedAt && (task.status === "skipped" || task.status === "suspended");
  if (!dropped || turn.writers.length === 0 || task.base === now.tree) return;
  return unverified(
    `not converged: ${
      JSON.stringify(task.id)
    } was given up, and its changes are still in the files.`,
  );
}

async function stopIn(repo: Repo, event: EventAt<"stop">): Promise<Decision> {
  if (isReviewing(repo)) return {};
  const { now, news } = await observe(repo, event);
  let situation = news?.situation ?? await situate(repo, now);
  const turn = turnOf(situation.state, event.session);
  if (!turn) return {};

  let answer = givenUp(situation, turn) ?? ALLOW;
  if (await changedSomething(situation, turn)) {
    if (!situation.task) {
      await noteChange(repo, event);
      situation = await situate(repo, now);
    }
    answer = bounded(await judge(situation, requireTask(situation.task), turn), turn, now.tree);
  }
  const { task } = situation.state;
  const { text } = answer;
  const told = answer.answer === "unverified" ? text : undefined;
  const events: LoopEvent[] = [
    { type: "stop", session: event.session, tree: now.tree, answer: answer.answer, told },
  ];
  if (answer.ends) {
    events.push({ type: "closed", status: "inner_converged", why: "the gates passed" });
  }
  record(repo, ...events);
  if (!text || (told && told === task?.told)) return {};
  return answer.answer === "blocked" || answer.answer === "slow" ? block(text) : tell(text);
}

/** The stop gate: an agent ends its turn on a change only when that is verified, or said not to be. */
export async function onStop(repo: Repo, event: EventAt<"stop">): Promise<Decision> {
  if (event.helpersRunning) return {};
  const elsewhere = otherWorkplaces(repo, event.session).map(async (other) => {
    const { verdict, agent, person } = await stopIn(other, event);
    const placed = (text: string | undefined) =>
      text?.replace("dualring: ", () => `dualring, in ${oneLine(other.root)}: `);
    return { verdict, agent: placed(agent), person: placed(person) };
  });
  const all = await Promise.all([stopIn(repo, event), ...elsewhere]);
  const said = (to: "agent" | "person") =>
    all.flatMap((one) => one[to] ?? []).join("\n") || undefined;
  const texts = { agent: said("agent"), person: said("person") };
  return all.some(({ verdict }) => verdict) ? { ...texts, verdict: "block" } : texts;
}
