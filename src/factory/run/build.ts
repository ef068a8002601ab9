import { pause } from "../../system/pause.ts";
import { requireBranch } from "../branch.ts";
import { lastWords } from "../jobs/agent.ts";
import { hasStarted, startBuilder } from "../jobs/commission.ts";
import { describeEvidence, type Evidence, isStuck } from "../jobs/diagnose.ts";
import { SWEEP_MS, type Watchdog } from "../jobs/watchdog.ts";
import { jobDirOf, jobName } from "../layout.ts";
import { collect } from "../remote/collect.ts";
import { sendBatch } from "../remote/dispatch.ts";
import { describeRoute } from "../routing.ts";
import { commissionOf } from "./contract.ts";
import { ground, takeListings } from "./ground.ts";
import { holdIssue, judge, recordFor } from "./judge.ts";
import { flush, post } from "./mirror.ts";
import { withPublishing } from "./publish.ts";
import { settleOverdue, undecided } from "./questions.ts";
import { type Run, watchdogFor } from "./run.ts";
import { schedule } from "./schedule.ts";
import { type Attempt, isClosed, type IssueState, type RunState } from "./state.ts";
import { advanceCommand, halted, issueStop, type Stop } from "./stops.ts";

/** How old a reading of the tracker may be when an issue is dispatched from it. */
const BOARD_MS = 30_000;

export interface Pace {
  /** Asked only once there is work under way, so that each call makes progress. */
  timeUp(): Stop | undefined;
  /** End for a held issue only once nothing else can move. */
  keepGoing: boolean;
}

type Active = [IssueState, Attempt];

const inPhase = (state: RunState, phase: IssueState["phase"]): Active[] =>
  state.issues.flatMap((issue) => {
    const attempt = issue.attempts.at(-1);
    return issue.phase === phase && attempt ? [[issue, attempt]] : [];
  });

/** Dispatches, watches, grades and merges a run's open issues. */
export class Build {
  readonly #watchdog: Watchdog;
  readonly #started = new Set<string>();
  #bodies = new Map<number, string>();
  #readAt = 0;
  #polledAt = 0;
  #plan: (ReturnType<typeof schedule> & { seq: number }) | undefined;

  constructor(private readonly run: Run, private readonly pace: Pace) {
    this.#watchdog = watchdogFor(run);
  }

  /** Reads the tracker. Gives a stop if the run's records disagree. */
  ground(): Promise<Stop | undefined> {
    return withPublishing(this.run, async () => {
      const found = await ground(this.run);
      const next = [`make them agree, then: ${advanceCommand(this.run)}`];
      if (found.drift.length > 0) {
        return { reason: "DRIFT", subject: this.run.name, evidence: found.drift, next };
      }
      takeListings(this.run, found);
      this.#bodies = new Map(found.board.children.map(({ number, body }) => [number, body]));
      this.#readAt = Date.now();
    });
  }

  #schedule(state = this.run.state) {
    if (this.#plan?.seq !== state.seq) this.#plan = { ...schedule(state), seq: state.seq };
    return this.#plan;
  }

  #dirOf({ job }: Attempt): string {
    return jobDirOf(this.run.home, this.run.name, job);
  }

  /** Starts what is on record as running but is not: just dispatched, or left by a crash. */
  async #launch(): Promise<void> {
    const { run } = this;
    const commission = ([issue, attempt]: Active) =>
      commissionOf(run, issue, attempt, this.#bodies.get(issue.number) ?? "");
    const running = inPhase(run.state, "running");
    if (run.intake.runner === "actions") {
      const unsent = running.filter(([, attempt]) => !attempt.sent);
      if (unsent.length > 0) await sendBatch(run, await Promise.all(unsent.map(commission)));
      return;
    }
    const fresh = running.filter(([, { job }]) => !this.#started.has(job));
    const launches = await Promise.allSettled(fresh.map(async (active) => {
      if (!await hasStarted(this.#dirOf(active[1]))) {
        await startBuilder(run, await commission(active));
      }
      this.#started.add(active[1].job);
    }));
    for (const launch of launches) if (launch.status === "rejected") throw launch.reason;
  }

  async #refill(): Promise<Stop | undefined> {
    const { run } = this;
    const next = (state: RunState) => {
      const free = run.config.slots - inPhase(state, "running").length;
      const deciding = undecided(state).some(({ issue }) => !issue);
      return deciding ? [] : this.#schedule(state).ready.slice(0, Math.max(free, 0));
    };
    const due = next(run.state);
    if (due.length === 0) return;
    if (
      Date.now() - this.#readAt > BOARD_MS || due.some(({ number }) => !this.#bodies.has(number))
    ) {
      const drift = await this.ground();
      if (drift) return drift;
    }
    const base = await requireBranch(run.home, run.branch);
    for (const issue of next(run.state)) {
      const { slug, attempts } = issue;
      const route = run.routeFor(issue);
      const job = jobName(slug, attempts.length + 1);
      recordFor(
        run,
        issue,
        {
          type: "dispatched",
          slug,
          attempt: { job, base, route, freeze: run.state.freeze ?? base },
        },
        post(issue.number, `Dispatched ${job} to ${describeRoute(route)} at ${base}`, {
          claim: true,
        }),
      );
      run.say(`${job}: dispatched to ${describeRoute(route)}`);
    }
    await this.#launch();
  }

  /** The evidence that running jobs give, wherever they run. */
  async #sweep(running: readonly Active[]): Promise<Evidence[]> {
    const { run } = this;
    if (run.intake.runner === "local") {
      return await this.#watchdog.sweep(running.map(([{ minutes }, attempt]) => ({
        id: attempt.job,
        job_dir: this.#dirOf(attempt),
        duration_hint_min: minutes,
        excusedAt: attempt.excusedAt,
      })));
    }
    const due = running.length > 0 && Date.now() - this.#polledAt >= run.config.pollSeconds * 1000;
    if (due) this.#polledAt = Date.now();
    return await collect(run, running.map(([, attempt]) => attempt), due);
  }

  async #observe(): Promise<void> {
    const { run } = this;
    const running = inPhase(run.state, "running").filter(([, { job, sent }]) =>
      sent || this.#started.has(job)
    );
    const found = await this.#sweep(running);
    for (const [issue, attempt] of running) {
      const { slug } = issue;
      const seen = found.find(({ id }) => id === attempt.job);
      const evidence = seen ? [describeEvidence(seen)] : [];
      const change = (set: { phase?: "ended" | "pending"; hold: IssueState["hold"] | null }) =>
        ({ type: "issue", slug, set }) as const;
      if (!seen) {
        if (issue.hold) recordFor(run, issue, change({ hold: null }));
      } else if (seen.kind === "DONE_OK" || seen.kind === "DONE_FAILED") {
        const { tokens, cost } = lastWords(run.hosts, this.#dirOf(attempt));
        recordFor(run, issue, change({ phase: "ended", hold: null }), {
          type: "spent",
          tokens,
          cost,
        });
      } else if (isStuck(seen)) {
        if (!issue.hold) recordFor(run, issue, change({ hold: { reason: "STALL", evidence } }));
      } else if (
        seen.kind === "DEAD" && !issue.attempts.some((one) => one.evidence?.[0]?.startsWith("DEAD"))
      ) {
        // A restart of the machine needs no diagnosis. A second death does.
        recordFor(run, issue, {
          ...change({ phase: "pending", hold: null }),
          attempt: { evidence },
        });
      } else holdIssue(run, issue, { reason: "FAILED", evidence });
    }
  }

  /** Holds each issue whose blocker was dropped, since it would be built on nothing. */
  #holdStranded(): void {
    const { state } = this.run;
    for (const { issue, on } of this.#schedule(state).waiting) {
      const lost = state.issues.find(({ number, phase }) =>
        phase === "dropped" && on.includes(number)
      );
      if (!lost) continue;
      const evidence = [
        `its blocker ${lost.slug} was dropped. An answer builds it without that, but after any draft with the line REPLACES: ${lost.slug}`,
      ];
      const hold = { reason: "BLOCKED", evidence } as const;
      recordFor(this.run, issue, { type: "issue", slug: issue.slug, set: { phase: "held", hold } });
    }
  }

  /** Works until every issue is closed, or something needs judgement. */
  async untilJudgement(): Promise<Stop[]> {
    const { run, pace } = this;
    if (!halted(run)) await this.#launch();
    for (;;) {
      await settleOverdue(run);
      await this.#observe();
      this.#holdStranded();
      // Free slots first: grading takes long, and builders need not wait for it.
      const stop = halted(run) ?? await this.#refill();
      if (stop) return [stop];
      const [ended] = inPhase(run.state, "ended");
      if (ended) {
        await judge(run, ...ended);
        const late = inPhase(run.state, "ended").length > 0 && pace.timeUp();
        if (late) return [late];
        continue;
      }
      await flush(run, { spaced: true });

      const { state } = run;
      const asked = undecided(state);
      const holds = state.issues.filter(({ slug }) => !asked.some(({ issue }) => issue === slug))
        .flatMap((issue) => issue.hold ? [issueStop(run, issue, issue.hold)] : []);
      const running = inPhase(state, "running");
      const { ready, waiting } = this.#schedule(state);
      const moving = asked.length > 0 || running.some(([issue]) => !issue.hold) ||
        (ready.length > 0 && running.length < run.config.slots);
      if (holds.length > 0 && !(pace.keepGoing && moving)) return holds;
      if (state.issues.every(isClosed)) return [];
      if (!moving) {
        return waiting.map(({ issue, on }) => ({
          reason: "BLOCKED",
          subject: issue.slug,
          evidence: [
            `it waits for ${
              on.map((n) => `#${Math.abs(n)}`).join(", ")
            }, which this run cannot close`,
          ],
          next: [`close that or remove the edge, then: ${advanceCommand(run)}`],
        }));
      }
      const late = pace.timeUp();
      if (late) return [late];
      await pause(SWEEP_MS);
    }
  }
}
