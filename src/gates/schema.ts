import * as z from "zod";

const listingSchema = z.object({
  gate: z.string().describe(
    "What `dualring gate` takes: the tool, and its folder if not the root.",
  ),
  tool: z.string(),
  language: z.string(),
  kind: z.string(),
  state: z.enum(["runs", "missing", "off"]).describe("`missing` is adopted but not installed."),
  why: z.string(),
  install: z.string().describe("The command that installs it; empty if it is installed."),
  program: z.string().optional().describe("The executable that is used."),
});

export type GateListing = z.infer<typeof listingSchema>;

export const schemas = {
  "gate-list": z.object({ gates: z.array(listingSchema) })
    .describe("What `dualring gate list --json` prints."),
};
