import * as z from "zod";

export const integritySections = {
  integrity: z.strictObject({
    coverageFloor: z.number().min(0).max(100).optional().describe(
      "The least percentage of changed lines that tests must run. By default, the project's own.",
    ),
    reruns: z.int().min(0).max(20).default(2).describe("How often a new test is run again."),
    mutation: z.boolean().optional()
      .describe("Mutate the changed lines. By default, where the project has an engine."),
    mutationSeconds: z.number().positive().max(86_400).default(120)
      .describe("The time that mutation may take in one check."),
  }).prefault({}),
};
