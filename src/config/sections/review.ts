import * as z from "zod";

const count = z.int().min(0);
const globs = z.array(z.string().min(1));

export const REVIEW_WAYS = ["claude", "codex", "subagent"] as const;

const LOCKFILES = [
  "**/*.lock",
  "**/*.lockfile",
  "**/package-lock.json",
  "**/pnpm-lock.yaml",
  "**/go.sum",
  "**/Package.resolved",
];

const limits = z.strictObject({
  seconds: count.default(600).describe("Wall-clock time."),
  turns: count.default(60).describe("Replies of the model; under Codex, messages and tool calls."),
  bytes: count.default(64 * 2 ** 20).describe("Of the reviewer's output stream."),
  budgetUsd: z.number().min(0).default(12).describe("As the host prices it."),
}).describe("For one run of one reviewer. 0 switches a limit off.");

export const reviewSchema = z.strictObject({
  via: z.enum(["auto", ...REVIEW_WAYS]).default("auto")
    .describe("Who gives the primary review. Any value but `auto` also rules out `--via`."),
  model: z.string().regex(/^\w/).optional().describe("The primary reviewer's model."),
  security: z.boolean().default(false).describe("Add the security focus to every review."),
  hetero: z.array(z.string().min(1)).default([])
    .describe("Names of the profiles that challenge every review."),
  builderFamily: z.string().optional()
    .describe("The model family that writes the code, where the host does not tell."),
  debateRounds: count.default(2).describe("Challenges in one debate. 0 switches debates off."),
  rejections: count.default(6)
    .describe("Rejections in a row after which a person decides. 0 switches this off."),
  constitution: globs.optional().describe("Files with the project's rules, read from the base."),
  examples: globs.default(["docs/golden-paths"])
    .describe("Code in the style that a change should follow, read from the base."),
  omit: globs.default(LOCKFILES)
    .describe("Generated files, which the reviewer is told of without their diff."),
  partSize: z.int().min(2000).default(200_000).describe("Characters of diff for one reviewer."),
  parts: z.int().min(1).default(8).describe("A diff that needs more parts is refused."),
  limits: limits.prefault({}),
}).describe("The outer ring.");

export type ReviewConfig = z.output<typeof reviewSchema>;

export const reviewSections = { review: reviewSchema.prefault({}) };
