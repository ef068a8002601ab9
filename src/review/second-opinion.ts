import * as z from "zod";
import { loadConfig } from "../config/load.ts";
import { isBlocker } from "../findings/finding.ts";
import { findingSchema } from "../findings/schema.ts";
import { situate, type Situation } from "../loop/situation.ts";
import { current } from "../loop/task.ts";
import { workingTree } from "../git/tree.ts";
import { badInput, refused } from "../system/errors.ts";
import { briefOf, recordOpinions, taskHistory } from "./books.ts";
import { readGiven, readPrior } from "./given.ts";
import { mergeFindings } from "./judge.ts";
import {
  faultName,
  legNotes,
  providerRun,
  providerRunSchema,
  seatNotes,
  usageOf,
} from "./leg-report.ts";
import { type Brief, buildPacket, partFiles } from "./packet.ts";
import { type Challenge, challenge } from "./panel.ts";
import { treesOf } from "./range.ts";
import { chosenSeats, type LegOptions, type Seat } from "./seats.ts";
import { inTurn, type Surroundings, withSession } from "./sitting.ts";

export const secondOpinionSchema = z.object({
  verdict: z.enum(["pass", "rewrite", "could-not-run", "dry-run"])
    .describe("Of these legs alone. It never counts as the primary review."),
  task: z.string().nullable().describe("The task on whose record the legs were put."),
  base: z.string(),
  tree: z.string(),
  stale: z.boolean().describe("The worktree was under review, and changed meanwhile."),
  degraded: z.boolean(),
  degraded_providers: z.array(
    z.object({ provider: z.string(), subtype: z.string(), errors: z.array(z.string()) }),
  ),
  malformation: z.string().nullable(),
  findings_count: z.int(),
  findings: z.array(findingSchema.extend({ provider: z.string(), providers: z.array(z.string()) })),
  coverage: z.array(z.string()),
  providers: z.array(z.string()),
  provider_runs: z.array(providerRunSchema),
  progress: z.string().nullable().describe("The progress journal."),
}).describe("What `dualring hetero-review --json` prints.");

export type SecondOpinion = z.infer<typeof secondOpinionSchema>;

export interface SecondOpinionOptions extends LegOptions {
  diff: string | undefined;
  blueprint: string | undefined;
  goal: string | undefined;
  prior: string | undefined;
  round: number;
  taskId: string | undefined;
  /** The legs join the open task's record, even on a range. */
  embedded: boolean;
  security: boolean;
}

/** A blocker wins. A pass takes one whole answer and no malformation. */
function verdictOf({ opinions, findings }: Challenge): SecondOpinion["verdict"] {
  const some = (outcome: string) => opinions.some((one) => one.outcome === outcome);
  if (findings.some(isBlocker)) return "rewrite";
  if (some("dry-run")) return "dry-run";
  return some("answered") && !some("malformed") ? "pass" : "could-not-run";
}

function summarise(heard: Challenge) {
  const legs = heard.opinions.flatMap((one) => one.legs);
  const { degraded = [], malformed = [] } = Object.groupBy(legs, ({ outcome }) => outcome);
  return {
    verdict: verdictOf(heard),
    degraded: degraded.length > 0,
    degraded_providers: degraded.map(({ seat, cause, detail }) => (
      { provider: seat.name, subtype: cause, errors: [detail] }
    )),
    malformation: [...new Set(malformed.map(faultName))].join(",") || null,
    findings_count: heard.findings.length,
    findings: heard.findings.map((one) => ({ ...one, provider: one.providers[0] ?? "" })),
    providers: heard.opinions.map(({ seat }) => seat.name),
    provider_runs: legs.map(providerRun),
  };
}

const unasked = (seats: readonly Seat[]): Challenge => ({
  opinions: seats.map((seat) => ({ seat, outcome: "dry-run", findings: [], legs: [] })),
  findings: [],
});

const joinsTask = ({ diff, embedded }: SecondOpinionOptions) => diff === undefined || embedded;

function taskFor({ task, parked }: Situation, options: SecondOpinionOptions) {
  const open = joinsTask(options) && !parked ? task : undefined;
  if (options.embedded && !open) throw refused("No task is open", "leave out --embedded");
  if (open && options.taskId !== undefined && options.taskId !== open.id) {
    throw badInput(`The open task is ${open.id}, not ${options.taskId}`, "leave out --task-id");
  }
  return open;
}

async function ask(around: Surroundings, options: SecondOpinionOptions): Promise<SecondOpinion> {
  const { repo } = around;
  const situation = await situate(repo);
  const { now } = situation;
  const task = taskFor(situation, options);
  const known = task && options.diff === undefined
    ? await briefOf(repo, task, now.tree, taskHistory(repo))
    : await treesOf(repo, options.diff ?? "HEAD", now);
  const { base, tree } = known;
  const { review: config } = await loadConfig(repo, base);
  const brief: Brief = {
    ...known,
    ...options.goal && { goal: options.goal },
    ...options.blueprint && { blueprint: readGiven(repo, options.blueprint) },
    security: options.security || config.security,
  };
  const standing = mergeFindings([
    ...options.prior ? readPrior(repo, options.prior) : [],
    ...task && current(task.verdict, task, tree)?.findings || [],
    ...brief.open ?? [],
  ]);
  const seats = chosenSeats(repo.root, ["HETERO"], options, config);
  if (base === tree) {
    throw badInput("There is no change to review", "name a range, such as --diff main...HEAD");
  }
  const packet = await buildPacket(repo, brief, config);

  const artifact = task?.id ?? options.taskId ?? options.diff ?? "HEAD";
  const start = { artifact, tier: "code", cap: 1 };
  const { heard, progress } = options.dryRun
    ? { heard: unasked(seats), progress: null }
    : await withSession(around, { start, tree, extras: partFiles(packet) }, async (session) => {
      const prior = { standing, dismissed: [] };
      const heard = await challenge(session, seats, packet, { round: options.round, prior });
      const verdict = verdictOf(heard);
      if (verdict !== "could-not-run") {
        session.progress.outcome = verdict === "pass" ? "converged" : "findings";
      }
      return { heard, progress: session.progress.file };
    });
  const legs = heard.opinions.flatMap((one) => one.legs);
  if (task) {
    recordOpinions(repo, task, tree, heard.opinions, { type: "budget", usage: usageOf(legs) });
  }
  const stale = tree === now.tree && !options.diff?.includes("..") &&
    (await workingTree(repo)).tree !== tree;
  const coverage = [...packet.coverage, ...seatNotes(seats), ...legNotes(legs)];
  return { ...summarise(heard), task: task?.id ?? null, base, tree, stale, coverage, progress };
}

/** Different-family legs on the open task, whose record they join, or on a range by itself. */
export const secondOpinion = (around: Surroundings, options: SecondOpinionOptions) =>
  joinsTask(options) ? inTurn(around, () => ask(around, options)) : ask(around, options);
