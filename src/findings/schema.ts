import * as z from "zod";

export const findingSchema = z.object({
  id: z.string().describe("Stays the same while lines move; what `waive` and `contest` take."),
  severity: z.enum(["blocker", "warning"]),
  question: z.boolean().describe("A warning that the outer ring must rule on before `done`."),
  rule: z.string(),
  file: z.string().describe("Relative to the root; empty if the finding has no file."),
  line: z.int().describe("0 if unknown."),
  detail: z.string(),
  suggestion: z.string(),
  contestable: z.literal(true).optional().describe("A blocker that depends on intent."),
  contested: z.string().optional().describe("Why the blocker was turned into a question."),
  waived: z.string().optional().describe("Why a person let the finding through."),
});

export const outcomeSchema = z.enum(["pass", "fail", "could-not-run"]);

export const gateResultSchema = z.object({
  gate: z.string(),
  outcome: outcomeSchema,
  passed: z.boolean(),
  coverage: z.array(z.string()).describe("What was not examined, or why the gate could not run."),
  findings: z.array(findingSchema),
});

export const reportSchema = z.object({
  outcome: outcomeSchema,
  base: z.string().describe("The id of the tree that the change is measured from."),
  tree: z.string().describe("The id of the tree that was examined."),
  gates: z.array(gateResultSchema),
}).describe("What `dualring check --json` prints.");

export type Finding = z.infer<typeof findingSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type GateResult = z.infer<typeof gateResultSchema>;
export type Report = z.infer<typeof reportSchema>;

export const schemas = { "check-report": reportSchema };
