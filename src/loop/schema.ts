import * as z from "zod";
import { findingSchema, outcomeSchema } from "../findings/schema.ts";
import { STATUSES, VERDICTS } from "./names.ts";

const status = z.enum(STATUSES);
const verdict = z.enum(VERDICTS);

const descriptor = z.object({
  codebase_novelty: z.enum(["novel", "familiar"]),
  requirement_clarity: z.enum(["fuzzy", "specd"]),
  difficulty: z.enum(["high", "moderate", "low"]),
  attended: z.boolean(),
  declared_at: z.string(),
  target_horizon_steps: z.int(),
}).describe("How demanding the run is, as a person declared it.");

const assessment = z.object({
  terminal_cause: z.enum([
    "converged",
    "suspended",
    "resource-capped",
    "step-capped",
    "manual",
    "non-terminal",
  ]),
  error_compounding_defended: z.boolean().describe("Gates judged the work within the step cap."),
  goal_drift_defended: z.boolean()
    .describe("A reviewer held the work to a frozen blueprint, and it passed or was rolled back."),
  context_rot_defended: z.boolean().describe("A fresh reviewer judged the folded change."),
  is_l4_probe: z.boolean(),
  provisional_verdict: z.enum(["l4-evidenced", "not-yet", "not-a-probe", "inconclusive"]),
  caveats_addressed: z.array(z.string()),
  horizon_met: z.boolean(),
  outcome_met: z.boolean(),
  steps_total: z.int(),
  target_horizon_steps: z.int(),
  breakers_fired_count: z.int(),
  rollbacks_count: z.int(),
  outer_reviews: z.int(),
  human_confirm_required: z.literal(true),
});

const source = z.object({
  kind: z.string(),
  host: z.string().optional(),
  model: z.string().optional(),
  security: z.boolean().optional(),
  challengers: z.array(z.string()).optional(),
});

const excused = z.array(z.object({ finding: findingSchema, why: z.string(), at: z.string() }));

const runRecord = z.object({
  format: z.literal(1),
  task_id: z.string(),
  started_at: z.string(),
  ended_at: z.string(),
  outcome: z.enum(["converged", "suspended", "hard_terminated", "non-terminal"]),
  final_status: status,
  converged: z.boolean(),
  dod_satisfied: z.boolean(),
  goal: z.string().optional(),
  blueprint_ref: z.string().optional(),
  blueprint_version: z.string().optional(),
  task: descriptor.optional(),
  upstream: z.record(z.string(), z.unknown()).optional(),
  steps: z.object({ inner: z.int(), outer: z.int(), total: z.int() }),
  budget: z.object({
    token_used: z.number(),
    token_cap: z.number(),
    time_used: z.number(),
    time_cap: z.number(),
    cost_used: z.number(),
    cost_cap: z.number(),
  }).describe("A cap of 0 is off."),
  breakers_fired: z.array(
    z.object({ action: z.string(), reason: z.string(), at_iteration: z.int(), at: z.string() }),
  ),
  top_fingerprints: z.array(z.object({ fingerprint: z.string(), count: z.int() })),
  outer_verdicts: z.array(
    z.object({ verdict, findings_count: z.int(), at: z.string(), tree: z.string(), source }),
  ),
  second_opinions: z.array(
    z.object({ profile: z.string(), outcome: z.string(), findings_count: z.int(), at: z.string() }),
  ),
  rollbacks: z.array(z.object({ lost_uc: z.string().nullable(), at: z.string() })),
  evidence: z.object({
    base: z.string(),
    inner: z.object({ tree: z.string(), outcome: outcomeSchema }).nullable(),
    outer: z.object({ tree: z.string(), verdict, source }).nullable(),
  }),
  questions: z.array(z.object({
    finding: findingSchema,
    ruling: z.object({ acceptable: z.boolean(), reason: z.string() }).nullable(),
  })),
  waivers: excused,
  contests: excused,
  l4_assessment: assessment,
}).describe("What `dualring done` writes to .dualring/runs/.");

const standing = z.looseObject({
  task: z.string().nullable(),
  status: status.nullable(),
  converged: z.boolean().describe("Of the present tree."),
  next: z.string().describe("The one next step."),
}).describe("What `dualring status --json` prints.");

export type Status = z.infer<typeof status>;
export type VerdictName = z.infer<typeof verdict>;
export type Descriptor = z.infer<typeof descriptor>;
export type Assessment = z.infer<typeof assessment>;
export type RunRecord = z.infer<typeof runRecord>;

export const schemas = { "run-record": runRecord, status: standing };
