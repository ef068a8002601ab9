import * as z from "zod";
import type { AgentEnding } from "../system/agent.ts";
import { couldNotRun, type Failure } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import type { Leg } from "./leg.ts";
import type { Seat } from "./seats.ts";

export const providerRunSchema = z.object({
  name: z.string(),
  role: z.enum(["primary", "challenger"]),
  family: z.string(),
  same_family: z.boolean().describe("Of the builder's own family."),
  outcome: z.enum(["answered", "degraded", "malformed"]),
  fingerprint: z.string().optional(),
  model: z.string(),
  assistant_events: z.int(),
  stream_bytes: z.int(),
  elapsed_s: z.number(),
  tokens: z.number(),
  cost_usd: z.number().describe("As the host prices it: not real spend for another family."),
  fell_back_to_unstructured: z.boolean(),
  cc_stderr_tail: z.string().optional(),
});

export type ProviderRun = z.infer<typeof providerRunSchema>;

export const failed = (leg: Leg): boolean => leg.outcome !== "answered";

export const faultName = ({ outcome, cause }: Leg): string =>
  `hetero-${outcome === "degraded" ? "degraded-" : ""}${cause}`;

/** One for each provider, so that a route that keeps failing shows whatever runs beside it. */
export const legFingerprint = (leg: Leg): string => `${leg.seat.name}:${faultName(leg)}`;

export function providerRun(leg: Leg): ProviderRun {
  const { seat, run } = leg;
  return {
    name: seat.name,
    role: seat.role,
    family: seat.family,
    same_family: seat.sameFamily,
    outcome: leg.outcome,
    ...failed(leg) && { fingerprint: legFingerprint(leg) },
    model: run.model,
    assistant_events: run.turns,
    stream_bytes: run.bytes,
    elapsed_s: Math.round(run.seconds * 10) / 10,
    tokens: run.tokens,
    cost_usd: run.cost,
    fell_back_to_unstructured: leg.retried,
    ...run.stderr.trim() && { cc_stderr_tail: oneLine(run.stderr.slice(-600), 600) },
  };
}

/** What the legs spent. A host's price for a model behind a route is made up, and left out. */
export const usageOf = (legs: readonly Leg[]) => ({
  tokens: legs.reduce((sum, { run }) => sum + run.tokens, 0),
  cost: legs.reduce((sum, { seat, run }) => sum + (seat.route ? 0 : run.cost), 0),
});

const LIMITS: Partial<Record<AgentEnding, [key: string, variable: string]>> = {
  "turn-cap": ["turns", "HETERO_MAX_TURNS"],
  "budget-cap": ["budgetUsd", "HETERO_BUDGET_USD"],
  "byte-cap": ["bytes", "HETERO_MAX_STREAM_BYTES"],
  "timed-out": ["seconds", "HETERO_TIMEOUT"],
};

function remedy({ seat, run: { ending } }: Leg): string {
  const [key, variable] = LIMITS[ending] ?? [];
  if (key) {
    return seat.role === "primary"
      ? `split the task, or have a person raise review.limits.${key} in dualring.jsonc`
      : `raise ${variable}, or the flag that you gave in its place`;
  }
  if (ending === "login") {
    return seat.route
      ? `check the token of ${seat.name}`
      : `have a person log in to ${seat.host}; a login in the project's settings is not used`;
  }
  if (ending === "api-error") {
    const model = seat.role === "primary" ? "review.model in dualring.jsonc" : "its profile";
    return `run it again; if that fails too, check the URL and the model of ${seat.name} (${model})`;
  }
  if (ending === "not-started") {
    return seat.role === "primary"
      ? `install ${seat.host}, or use --via; or a person reviews, and runs ` +
        "`dualring loop-state record-outer --verdict pass`"
      : `install ${seat.host}`;
  }
  const later = ending === "quota" || ending === "overloaded";
  return later ? `run it again when ${seat.name} is available` : "run it again";
}

const describeLeg = (leg: Leg): string =>
  leg.seat.role === "primary"
    ? `the reviewer (${leg.seat.name}) gave no verdict: ${leg.detail} (${leg.cause})`
    : `${leg.seat.name} ${leg.outcome === "degraded" ? "degraded" : "failed"} and counts for ` +
      `nothing: ${leg.detail} (${faultName(leg)})`;

export const legFailure = (legs: readonly Leg[]): Failure =>
  couldNotRun(`Not reviewed: ${legs.map(describeLeg).join("; ")}`, ...new Set(legs.map(remedy)));

/** What a reader should know about the challengers before relying on them. */
export const seatNotes = (seats: readonly Seat[]): string[] =>
  seats.flatMap(({ name, family, sameFamily, lacks }) => [
    ...sameFamily
      ? [`${name} is of the builder's own family (${family}), and shares its blind spots`]
      : [],
    ...lacks ? [`${name} needs its token in ${lacks}`] : [],
  ]);

/** The legs that gave no answer, each with its way out. */
export const legNotes = (legs: readonly Leg[]): string[] => [
  ...new Set(legs.filter(failed).map((leg) => `${describeLeg(leg)}. Fix: ${remedy(leg)}`)),
];
