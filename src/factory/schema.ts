import * as z from "zod";
import { EXECUTORS } from "./checks/execute.ts";

const path = z.string().min(1);
const paths = z.array(path).default([]);
const amount = z.number().min(0);

export const jobMetaSchema = z.object({
  version: z.literal(1),
  id: z.string().optional().describe("Random. The job's processes and its exit file carry it."),
  backend: z.string(),
  command: z.array(z.string()),
  cwd: path,
  job_dir: path,
  events_file: path,
  stderr_file: path,
  report_path: path.nullable(),
  stdin_file: path.nullable(),
  heartbeat_sec: amount,
  wrapper_pid: z.int().nullable(),
  child_pid: z.int().nullable(),
  pgid: z.int().nullable(),
  spawn_scope: z.literal("setsid"),
  sandbox_env: z.boolean(),
  sandbox_tmp: path.optional(),
  sandbox_uv_cache: path.optional(),
  started_at: z.string(),
}).describe("job.meta.json");

export const jobExitSchema = z.object({
  id: z.string().optional(),
  exit_code: z.int(),
  killed: z.boolean().optional(),
  ended_at: z.string(),
}).describe("job.exit.json");

export type JobMeta = z.infer<typeof jobMetaSchema>;
export type JobExit = z.infer<typeof jobExitSchema>;

export const gradeConfigSchema = z.strictObject({
  check_file: path,
  workdir: path.optional(),
  freeze_sha: path.optional(),
  evidence_out: path.optional(),
  progress_out: path.optional(),
  executor: z.enum(EXECUTORS).optional(),
  max_output_lines: z.int().min(1).max(10_000).optional(),
  may_touch: paths,
}).describe("The JSON form of the arguments of `dualring factory grade`.");

export const watchdogConfigSchema = z.strictObject({
  sweep_sec: amount.default(120).describe(
    "Only sets the two defaults below; ends are seen at once.",
  ),
  stall_after_min: amount.default(10),
  heartbeat_stale_sec: amount.optional().describe("Twice the sweep, and at least 90."),
  report_ready_grace_sec: amount.optional().describe("One sweep."),
  jobs: z.array(z.object({
    id: path,
    job_dir: path,
    events_file: path.optional(),
    report_path: path.optional(),
    worktree: path.optional(),
    duration_hint_min: amount.optional(),
    exit_file: path.optional(),
    heartbeat_file: path.optional(),
    stderr_file: path.optional(),
  })),
}).describe("The argument of `dualring job watchdog`.");

export const preflightConfigSchema = z.strictObject({
  repo_root: path.optional(),
  freeze_sha: path,
  dispatch_head: path.optional().describe("Where the job starts, if that is past the freeze."),
  worktree: path,
  job_branch: path,
  require_files: paths,
  may_touch: paths,
}).describe("The argument of `dualring factory preflight`.");

export const postflightConfigSchema = z.strictObject({
  repo_root: path.optional(),
  factory_branch: path,
  job_branch: path,
  freeze_sha: path,
  merge_message: z.string().trim().min(1),
  may_touch: paths,
  must_not_touch: paths,
  exempt: paths,
  push: z.boolean().default(false),
  remote: path.default("origin"),
  worktree: path.optional().describe("By default, the one that has the job branch."),
  job_dir: path.optional().describe("By default, the job that last ran in the worktree."),
  check_file: path.optional().describe("By default, docs/checks/<run>/<slice>.md of the branch."),
  lane: z.enum(["architect", "architect-fast"]).default("architect")
    .describe("In the fast lane, the inner ring stands in for the frozen check."),
  ruling: path.optional().describe(
    "Why the orchestrator finished the work in the builder's place.",
  ),
}).describe("The argument of `dualring factory postflight`.");

export const schemas = {
  "job-meta": jobMetaSchema,
  "job-exit": jobExitSchema,
  "grade-config": gradeConfigSchema,
  "watchdog-config": watchdogConfigSchema,
  "preflight-config": preflightConfigSchema,
  "postflight-config": postflightConfigSchema,
};
