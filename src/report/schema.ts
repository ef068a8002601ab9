import * as z from "zod";
import { findingSchema, outcomeSchema } from "../findings/schema.ts";
import { schemas as loop } from "../loop/schema.ts";
import type { RunReport } from "./runs.ts";

const record = loop["run-record"];
const { shape } = record;
const tone = z.enum(["good", "bad", "warn", "plain"]);

const ring = z.object({
  state: z.enum(["pass", "fail", "could-not-run", "stale", "altered", "none"])
    .describe("For the present tree. `altered`: dualring did not write this result."),
  result: z.string().nullable().describe("The outcome or verdict, whatever tree it was for."),
  tree: z.string().nullable(),
  at: z.string().nullable(),
});

const verdict = shape.outer_verdicts.element.extend({
  notes: z.string(),
  lost: z.array(z.string()),
  findings: z.array(findingSchema),
});

const taskReport = z.object({
  task: z.string(),
  status: shape.final_status,
  open: z.boolean(),
  implicit: z.boolean(),
  converged: z.boolean().describe("Of the present tree."),
  stale: z.boolean().describe("A ring's latest result is for another tree or base."),
  why: z.string().nullable().describe("Why it is paused, halted or closed."),
  next: z.string().nullable().describe("The one next step of an open task."),
  branch: z.string().nullable(),
  tree: z.string().describe("The present tree."),
  commit: z.string().nullable().describe("HEAD, if it holds the tree that the gates last judged."),
  inner: ring,
  outer: ring,
  gates: z.array(z.object({
    gate: z.string(),
    outcome: outcomeSchema,
    coverage: z.array(z.string()),
    warnings: z.int(),
  })).describe("Of the last check."),
  changes: z.array(z.object({ status: z.string(), path: z.string() })).nullable()
    .describe("From the base to the tree that the gates last judged; null if git has lost either."),
  changed_since: z.array(z.string()).describe("Files that differ from the stale evidence's tree."),
  blockers: z.array(findingSchema).describe("Of the last check, which lists 50 at most."),
  blocker_count: z.int(),
  fixed: z.array(findingSchema).describe("Earlier blockers that the last check did not find."),
  verdicts: z.array(verdict),
  second_opinions: z.array(
    shape.second_opinions.element.extend({ findings: z.array(findingSchema) }),
  ),
  timeline: z.array(z.object({ at: z.string(), tone, text: z.string() })),
  timeline_omitted: z.int().describe("Moments left out after the first."),
  record,
});

const report = z.object({
  format: z.literal(1),
  generated_at: z.string(),
  task: taskReport.nullable(),
  runs: z.array(z.looseObject({ run: z.string(), closing_faults: z.array(z.string()) }))
    .describe("Factory runs, the latest first, as `factory status --json` prints them."),
}).describe("What `dualring report --json` prints.");

export type Tone = z.infer<typeof tone>;
export type Source = z.infer<typeof verdict>["source"];
export type Ring = z.infer<typeof ring>;
export type TaskReport = z.infer<typeof taskReport>;
export type Moment = TaskReport["timeline"][number];
export type Report = Omit<z.infer<typeof report>, "runs"> & { runs: RunReport[] };

export const schemas = { report };
