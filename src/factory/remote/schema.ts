import * as z from "zod";
import { jobExitSchema } from "../schema.ts";

const name = z.string().regex(/^[A-Za-z0-9][\w-]*(\.[\w-]+)*$/);
const commit = z.string().regex(/^[\da-f]{40,64}$/);
const reasons = z.record(z.string(), z.string());

/** At the root of a dispatch branch, and of nothing else. */
export const DISPATCH_FILE = ".dualring-dispatch.json";
/** At the root of the last commit of a remote job's branch. It is never merged. */
export const RESULT_FILE = ".dualring-result.json";

export const dispatchSchema = z.object({
  version: z.literal(1),
  jobs: z.array(z.object({
    run: name,
    job: name,
    issue: z.int(),
    slug: name,
    base: commit,
    freeze: commit.optional(),
    route: z.object({ backend: name, model: z.string(), effort: z.string().optional() }),
    mayTouch: z.array(z.string()),
    prompt: z.string(),
    files: z.record(z.string().regex(/^docs\/jobs\/\w[\w.-]*\/\w[\w.-]*$/), z.string()),
  })),
}).describe("The builders that one push starts on GitHub Actions.");

export const resultSchema = z.object({
  version: z.literal(1),
  job: name,
  backend: z.string(),
  exit: jobExitSchema,
  head: z.string().nullable().describe("The worktree's HEAD when the builder ended."),
  work: commit.describe("dualring's commit of the builder's files."),
  report: z.string(),
  cause: z.string().describe("Why the builder failed, in its host's words."),
  outage: z.boolean().describe("Its host had no login, no quota or no capacity."),
  excuses: z.object({ waivers: reasons, contests: reasons }),
}).describe("What a runner sends back with a builder's work.");

export type RemoteResult = z.output<typeof resultSchema>;

export const schemas = { "remote-dispatch": dispatchSchema, "remote-result": resultSchema };
