import * as z from "zod";

const checkSchema = z.object({
  name: z.string(),
  status: z.enum(["ok", "warn", "fail"]),
  detail: z.string(),
  fix: z.string().optional(),
});

export type Check = z.output<typeof checkSchema>;

export const schemas = {
  doctor: z.object({ ok: z.boolean(), version: z.string(), checks: z.array(checkSchema) })
    .describe("What `dualring doctor --json` prints."),
};
