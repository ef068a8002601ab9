import { join } from "pathe";
import { gateResult } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { lstat } from "../system/files.ts";
import { which } from "../system/which.ts";
import { examine, unanswered } from "./examine.ts";
import { fileJobs, ignoredBy, type Job } from "./job.ts";
import { loadLanguages } from "./registry.ts";
import type { FastRequest } from "./request.ts";
import { Checkout } from "./site.ts";
import type { Issue } from "./tool.ts";

/** An agent waits for this after every edit, and its host gives a hook little more. */
const FAST_SECONDS = 20;

/** What one tool said about the files that were just written. */
export interface Examined {
  job: Job;
  issues: Issue[];
  error?: unknown;
}

/** What is known of the worktree without reading it. */
export interface Trail {
  /** Its tree when it was last read. */
  tree: string;
  /** The root-relative paths that edit tools wrote or removed since, the oldest first. */
  edited(): string[];
}

/** The `file` tools that are adopted for root-relative files. It asks git nothing. */
export async function jobsForFiles(
  { repo, config, files }: Omit<FastRequest, "base">,
  head = new Checkout(repo.root),
): Promise<Job[]> {
  const ignored = await ignoredBy(config);
  const regular = files.filter((file) => lstat(join(repo.root, file))?.isFile);
  const gated = regular.filter((file) => !ignored(file));
  const jobsOf = (languages: Awaited<ReturnType<typeof loadLanguages>>, paths: string[]) =>
    languages.flatMap((language) =>
      language.tools.filter((tool) => tool.scope === "file")
        .flatMap((tool) => fileJobs(tool, language, paths, head, config))
    );
  const custom = config.gates.custom.some((gate) => gate.fast)
    ? [(await import("./custom.ts")).customLanguage(config)]
    : [];
  return [...jobsOf(await loadLanguages(gated), gated), ...jobsOf(custom, regular)];
}

/** A resident runner can hold stale files in memory, so it serves edits and never `check`. */
function withResident(job: Job, head: Checkout): Job {
  const { tool, language, settings, dir, from } = job;
  const found = tool.resident && which(tool.resident, language.bins?.(head.site(dir, from)) ?? []);
  return found && !settings.program ? { ...job, settings: { ...settings, program: [found] } } : job;
}

/** A formatter's complaint that a file does not parse adds nothing to a linter's. */
function withoutEchoes(examined: readonly Examined[]): Examined[] {
  const isSyntax = ({ rule }: Issue) => /^(parse|(invalid-)?syntax)$/.test(rule);
  const told = new Set(
    examined.filter(({ job }) => job.tool.kind === "lint" && !job.settings.advisory)
      .flatMap(({ issues }) => issues.filter(isSyntax).map(({ file }) => file)),
  );
  return examined.map((one) =>
    one.job.tool.kind === "format"
      ? { ...one, issues: one.issues.filter(({ file }) => !told.has(file)) }
      : one
  );
}

/** Lints the files that were just written and checks their format. */
export async function fastGate(request: FastRequest, trail?: Trail): Promise<GateResult[]> {
  const { repo, config } = request;
  const head = new Checkout(repo.root);
  const setting = { repo, config, timeoutSeconds: FAST_SECONDS };
  const jobs = (await jobsForFiles(request, head)).filter(({ tool }) => !tool.checkOnly)
    .map((job) => withResident(job, head));
  const examined = await Promise.all(jobs.map(async (job): Promise<Examined> => {
    try {
      const issues = (await examine(setting, job, head, job.files))
        .filter(({ rule, warning }) => !warning && !job.tool.unusedRules?.test(rule));
      return { job, issues };
    } catch (error) {
      return { job, issues: [], error };
    }
  }));
  const plain = ({ job, error }: Examined) =>
    error && !job.adoption.tentative ? unanswered(job.gate, error) : gateResult(job.gate, []);
  if (examined.every(({ issues }) => issues.length === 0)) return examined.map(plain);

  const { judgeEdit } = await import("./edit.ts");
  const judged = await judgeEdit(request, withoutEchoes(examined), FAST_SECONDS, trail);
  return examined.map((one, at) => judged[at] ?? plain(one));
}
