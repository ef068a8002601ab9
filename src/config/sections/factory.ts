import * as z from "zod";

const amount = z.number().min(0);
const role = z.string().regex(
  /^[\w-]+\/\w[^\s]*$/,
  "write a role as backend/model or backend/model:effort, such as codex/best",
);
const argv = z.array(z.string()).min(1);

/** Has no defaults here: what the repository leaves out comes from the user's own config. */
const routing = {
  strategist: role.optional().describe("Writes the spec and issues, and reviews. `claude/best`."),
  builders: role.optional().describe("`codex/best` unless set."),
  tracker: z.enum(["markdown", "github"]).optional().describe("`markdown` unless set."),
  aliases: z.record(role, role).optional().describe("Adds to the alias table, or overrides it."),
  when: z.record(z.string(), role).optional().describe("The builder for an issue's `CLASS:`."),
  backends: z.record(z.string().regex(/^[\w-]+$/), argv).optional()
    .describe("More agents, by name: a command that reads its prompt on stdin."),
};

export const factorySchema = z.strictObject({
  ...routing,
  sandbox: z.enum(["workspace", "network", "full"]).default("workspace")
    .describe("What agents may reach: their worktree, that and the network, or everything."),
  extraArgs: z.record(z.string(), argv).default({}).describe(
    "More flags for builders, by backend.",
  ),
  setup: z.string().optional()
    .describe("Installs dependencies in a new worktree. By default it follows from the lockfile."),
  docs: z.array(z.string()).default([
    "*.{md,rst,adoc}",
    "**/{README,CHANGELOG}.md",
    "{doc,docs}/**/*.{md,rst,adoc}",
  ])
    .describe("What the closing docs pass may change."),
  slots: z.int().min(1).max(256).default(10).describe("Builders at a time."),
  runner: z.enum(["local", "actions"]).default("local").describe("Where builders run."),
  remote: z.string().min(1).default("origin"),
  push: z.boolean().default(false).describe("Always on with the GitHub tracker or with Actions."),
  stallMinutes: amount.default(10).describe("Quiet time after which a job counts as stalled."),
  remoteMinutes: amount.default(360).describe("Time after which a remote job counts as stalled."),
  pollSeconds: z.number().positive().default(20).describe("Between looks for remote results."),
  rulingSeconds: amount.default(300).describe("Silence after which a ruling takes its default."),
  executor: z.enum(["bash", "sh", "powershell"]).default("bash").describe("Runs RUN items."),
  maxOutputLines: z.int().min(1).max(10_000).default(60).describe("Kept of each item's output."),
  timeoutSeconds: amount.default(0).describe("For one RUN item. 0 sets no limit."),
}).describe("Jobs and the factory.");

export type FactoryConfig = z.output<typeof factorySchema>;

export const factorySections = { factory: factorySchema.prefault({}) };
