import { loadConfig } from "../config/load.ts";
import type { ReviewConfig } from "../config/sections/review.ts";
import { describeFindings, describeNotRun } from "../findings/describe.ts";
import { findingsOf, isBlocker } from "../findings/finding.ts";
import type { Report } from "../findings/schema.ts";
import type { Repo } from "../git/repo.ts";
import { checkTask } from "../loop/check.ts";
import type { Verdict } from "../loop/events.ts";
import { nextStep } from "../loop/next.ts";
import { sealOf } from "../loop/seal.ts";
import { situate, type Situation } from "../loop/situation.ts";
import { current, openQuestions, type Task } from "../loop/task.ts";
import { recordReviewFailure, reviewable } from "../loop/verdict.ts";
import type { AgentHost } from "../system/agent.ts";
import { badInput, couldNotRun, Failure, refused } from "../system/errors.ts";
import { briefOf, recordOpinions, settle, type Settled, taskHistory } from "./books.ts";
import { type Debate, debate } from "./debate.ts";
import { handOff } from "./handoff.ts";
import { type Depth, isAsThorough, rejectionOf, type ReviewSource } from "./history.ts";
import { failed, legFailure, legNotes, seatNotes, usageOf } from "./leg-report.ts";
import type { Leg } from "./leg.ts";
import { type Brief, buildPacket, type Packet, partFiles } from "./packet.ts";
import { primaryReview } from "./panel.ts";
import {
  challengerSeats,
  chooseWay,
  namesOnly,
  primarySeat,
  type Seat,
  type Way,
} from "./seats.ts";
import { inTurn, type Surroundings, withSession } from "./sitting.ts";
import { legLimits } from "./variables.ts";

export interface ReviewOptions {
  via?: Way | undefined;
  hetero: readonly string[];
  security: boolean;
  /** Challenges in the debate. */
  rounds?: number | undefined;
}

export interface Reviewed extends Settled {
  tree: string;
  source: ReviewSource;
  /** The tree had this verdict already, and nobody was asked. */
  reused: boolean;
  coverage: string[];
  legs: Leg[];
  debate?: Debate | undefined;
  progress?: string | undefined;
}

/** The host's own subagent is to give the review. */
export interface HandedOff {
  packets: string[];
  instruction: string;
  coverage: string[];
}

/** The gates' part of the brief. A red ring is refused, unless a diagnosis of it is wanted. */
function fromGates(task: Task, report: Report): Pick<Brief, "questions" | "escalation"> {
  const findings = findingsOf(report.gates);
  const [questions, blockers] = [findings.filter((f) => f.question), findings.filter(isBlocker)];
  if (task.status === "escalated") {
    return { questions, escalation: { reason: task.tripped?.reason ?? "", blockers } };
  }
  if (report.outcome === "pass") return { questions };
  throw report.outcome === "fail"
    ? refused(
      `Not reviewed: the gates fail.\n${describeFindings(blockers)}`,
      "mend these, then run `dualring check`",
    )
    : couldNotRun(`Not reviewed: ${describeNotRun(report.gates)}`, "dualring check");
}

/** The verdict that already settles the present tree, if there is one. */
async function standing(situation: Situation, task: Task, brief: Brief, depth: Depth) {
  const { repo } = situation;
  const { base, tree } = brief;
  const latest = current(task.verdict, task, tree);
  const passed = latest?.verdict === "pass" && latest.seal === sealOf(task, latest) &&
    openQuestions(task, tree).length === 0 && !brief.open?.length &&
    isAsThorough(latest.source, depth);
  const verdict: Verdict | undefined = passed ? latest : rejectionOf(taskHistory(repo), base, tree);
  if (!verdict) return undefined;
  const { findings, rulings, lost, notes, source } = verdict;
  const judgement = { verdict: verdict.verdict, findings, rulings, lost, notes };
  const settled = latest
    ? { task, stale: false, next: nextStep(situation), judgement }
    : await settle(repo, judgement, { tree, base, source }, { rejections: 0 });
  return { ...settled, tree, source, reused: true, coverage: [], legs: [] } satisfies Reviewed;
}

const NO_INTENT = "The task has no --goal and no --blueprint, so the reviewer had to guess its aim";

interface Panel {
  host: AgentHost;
  challengers: Seat[];
  cap: number;
}

function spawned(
  around: Surroundings,
  task: Task,
  packet: Packet,
  config: ReviewConfig,
  { host, challengers, cap }: Panel,
): Promise<Reviewed> {
  const [{ repo }, { base, tree, security }] = [around, packet];
  const primary = primarySeat(config, host);
  const start = { artifact: task.id, tier: "code", cap: challengers.length > 0 ? cap : 1 };
  return withSession(around, { start, tree, extras: partFiles(packet) }, async (session) => {
    const { legs, progress } = session;
    const first = await primaryReview(session, primary, packet);
    const debated = first && challengers.length > 0
      ? await debate(session, packet, first, { primary, challengers, cap })
      : undefined;
    const [judgement, usage] = [debated?.judgement ?? first, usageOf(legs)];
    recordOpinions(repo, task, tree, debated?.opinions ?? []);
    if (!judgement || (judgement.verdict === "pass" && debated?.ending === "failed")) {
      const failure = legFailure(legs.filter(failed));
      recordReviewFailure(repo, task, tree, failure.message, usage);
      throw failure;
    }
    const heard = debated?.opinions.filter(({ outcome }) => outcome === "answered") ?? [];
    const source: ReviewSource = {
      kind: heard.length > 0 ? "debate" : "reviewer",
      host,
      model: legs.find(({ seat }) => seat === primary)?.run.model,
      ...security && { security },
      ...heard.length > 0 && { challengers: [...new Set(heard.map(({ seat }) => seat.name))] },
    };
    const settled = await settle(repo, judgement, { tree, base, source, usage }, config);
    const { verdict } = settled.judgement;
    if (verdict !== "adversarial-stalemate") {
      progress.outcome = verdict === "pass" ? "converged" : "findings";
    } else if (progress.outcome !== "cap-hit") progress.outcome = verdict;
    const coverage = [
      ...task.goal || task.blueprint ? [] : [NO_INTENT],
      ...packet.coverage,
      ...seatNotes(challengers),
      ...legNotes(legs),
    ];
    const how = { reused: false, legs, debate: debated, progress: progress.file };
    return { ...settled, tree, source, coverage, ...how };
  });
}

/** The project's challengers are a floor: flags add to them and never take away. */
function challengersOf(repo: Repo, way: Way, options: ReviewOptions, config: ReviewConfig) {
  const required = config.debateRounds > 0 ? namesOnly(config.hetero, "dualring.jsonc") : [];
  const cap = Math.max(
    options.rounds ?? config.debateRounds,
    required.length && config.debateRounds,
  );
  const names = cap > 0 ? [...required, ...options.hetero] : [];
  if (way === "subagent" && names.length > 0 && (options.via || options.hetero.length > 0)) {
    throw badInput(
      "A debate needs a reviewer that dualring can spawn",
      "run it outside the sandbox, with --via claude or --via codex",
    );
  }
  const limits = legLimits(repo.root, ["HETERO"], {}, config.limits);
  const skipped = way === "subagent" || names.length === 0;
  return { cap, challengers: skipped ? [] : challengerSeats(repo.root, names, config, { limits }) };
}

async function review(around: Surroundings, options: ReviewOptions): Promise<Reviewed | HandedOff> {
  const { repo } = around;
  const before = await situate(repo);
  const { review: config } = await loadConfig(repo, reviewable(before).base);
  const way = chooseWay(config, options.via);
  const report = await checkTask(before);
  const situation = await situate(repo, { ...before.now, tree: report.tree });
  const task = reviewable(situation);
  const security = options.security || config.security;
  const gates = fromGates(task, report);
  const brief = {
    ...await briefOf(repo, task, report.tree, taskHistory(repo)),
    ...gates,
    security,
  };
  let sides, packet;
  try {
    sides = challengersOf(repo, way, options, config);
    const challengers = sides.challengers.map(({ name }) => name);
    const known = await standing(situation, task, brief, { security, challengers });
    if (known) return known;
    packet = await buildPacket(repo, brief, config);
  } catch (error) {
    if (error instanceof Failure && error.kind === "could-not-run") {
      recordReviewFailure(repo, task, report.tree, error.message);
    }
    throw error;
  }
  if (way === "subagent") {
    const undebated = config.hetero.length > 0 ? ["No challenger can be spawned from here"] : [];
    return { ...handOff(repo, task, packet), coverage: [...packet.coverage, ...undebated] };
  }
  return await spawned(around, task, packet, config, { host: way, ...sides });
}

/** The outer ring on the open task. A second review waits for the running one, and shares it. */
export const reviewTask = (around: Surroundings, options: ReviewOptions) =>
  inTurn(around, () => review(around, options));
