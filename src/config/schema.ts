import * as z from "zod";
import { parseWith } from "./jsonc.ts";
import { factorySections } from "./sections/factory.ts";
import { gatesSections } from "./sections/gates.ts";
import { integritySections } from "./sections/integrity.ts";
import { loopSections } from "./sections/loop.ts";
import { reviewSections } from "./sections/review.ts";

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  ...gatesSections,
  ...integritySections,
  ...loopSections,
  ...reviewSections,
  ...factorySections,
}).describe("dualring.jsonc");

export type Config = z.output<typeof configSchema>;

export const parseConfig = (text: string, file: string): Config =>
  parseWith(configSchema, text, file);

export const schemas = { config: configSchema };
