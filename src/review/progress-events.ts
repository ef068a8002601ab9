import * as z from "zod";

const name = z.string().min(1);
const amount = z.union([z.number(), z.string().regex(/^\d*\.?\d+$/).transform(Number)], "a number");
const flag = z.union([z.boolean(), z.stringbool()], "true or false");

const event = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...shape });

export const progressEventSchema = z.discriminatedUnion("type", [
  event("run-start", { artifact: name, tier: name, cap: amount, authority: name.optional() }),
  event("same-family-spawn", { round: amount }),
  event("same-family-complete", { round: amount, findings: amount }),
  event("hetero-leg-start", { round: amount, provider: name }),
  event("hetero-heartbeat", {
    provider: name,
    elapsed_s: amount,
    stream_bytes: amount.optional(),
    events: amount.optional(),
    assistant_events: amount.optional(),
    model: z.string().optional(),
    idle_s: amount.optional(),
    killed: flag.optional(),
  }),
  event("hetero-leg-end", {
    round: amount,
    provider: name,
    outcome: name,
    model: z.string().optional(),
    findings: amount.optional(),
    degraded: flag.optional(),
    elapsed_s: amount.optional(),
  }),
  event("reconcile", { round: amount, fixed: amount, rejected: amount, escalated: amount }),
  event("round-end", { round: amount, new_blockers: amount }),
  event("run-end", {
    outcome: z.enum(["converged", "adversarial-stalemate", "cap-hit", "aborted", "findings"]),
    rounds: amount.optional(),
  }),
]).describe("One line of a review's progress.jsonl, without its `ts`.");

export type ProgressEvent = z.output<typeof progressEventSchema>;
export type RunOutcome = Extract<ProgressEvent, { type: "run-end" }>["outcome"];
