import * as z from "zod";

const count = z.int().min(0);

/** The breakers of a started task. The flags of `start` override them. */
export const limitsSchema = z.strictObject({
  iterations: count.default(8).describe("Checks before a task is advised to narrow."),
  repeats: count.default(3).describe("Times that one fault may come back before it escalates."),
  steps: count.default(200).describe("Checks and reviews before a task is terminated."),
  seconds: count.default(0).describe("Working time, without idle gaps."),
  tokens: count.default(0).describe("Of the agents that dualring spawns, and from `add-budget`."),
  cost: z.number().min(0).default(0).describe("In US dollars."),
}).describe("The breakers of a started task. 0 switches one off.");

export const stopSchema = z.strictObject({
  budgetSeconds: z.number().positive().max(540).default(60)
    .describe("How long the check may take when an agent ends its turn."),
});

export const loopSections = {
  limits: limitsSchema.prefault({}),
  stop: stopSchema.prefault({}),
  visualDrift: z.enum(["advisory", "strict"]).default("advisory")
    .describe("With `strict`, a `visual-drift` verdict leads to a rollback."),
};
