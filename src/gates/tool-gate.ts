import { gateResult } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { messageOf } from "../system/errors.ts";
import { baseFiles, judgeIssues } from "./baseline.ts";
import { deadlineMs, Unavailable } from "./call.ts";
import { explain, unanswered } from "./examine.ts";
import type { Job } from "./job.ts";
import { probeFor } from "./plan.ts";
import type { Ring } from "./ring.ts";

/** Whether a tool that gave no answer on the change gives one on the base, in good time. */
async function worksOnBase(ring: Ring, job: Job, error: unknown): Promise<boolean> {
  const { tool, language, dir } = job;
  if (tool.network || (job.settings.advisory ?? tool.advisory) || ring.signal?.aborted) {
    return false;
  }
  if (error instanceof Unavailable && tool.kind !== "custom") return false;
  try {
    const base = await ring.checkout(ring.base);
    const files = [...baseFiles(ring, job), ...probeFor(ring.projects, language, tool, dir)]
      .filter((file) => base.read(file) !== undefined);
    if (tool.scope === "file" && files.length === 0) return false;
    const began = Date.now();
    await ring.examine(job, base, [...new Set(files)]);
    return Date.now() - began < deadlineMs(ring, job) / 2;
  } catch {
    return false;
  }
}

/** Runs one tool on the worktree and judges what it finds. */
export async function runTool(ring: Ring, job: Job): Promise<GateResult> {
  const { tool, gate } = job;
  const probing = tool.scope === "file" && job.files.length === 0;
  const files = probing ? probeFor(ring.projects, job.language, tool, job.dir) : job.files;
  const key = ring.issuesKey(job, ring.tree, files);
  let issues;
  try {
    issues = await ring.cache.get(
      tool.comparesBase ? [key, ring.base] : key,
      () => ring.examine(job, ring.head, files),
      // A custom gate may be a test suite, and advisories come out daily.
      { live: true, usable: (found) => !tool.network && !(tool.kind === "custom" && found[0]) },
    );
  } catch (error) {
    if (job.adoption.tentative) return gateResult(gate, [], [`not adopted: ${explain(error)}`]);
    if (!await worksOnBase(ring, job, error)) return unanswered(gate, error);
    return gateResult(gate, [{
      level: "blocker",
      rule: "tool-broken",
      detail: `${tool.name} works on the base, but not after the change\n${messageOf(error)}`,
      suggestion: `repair the change so that ${tool.name} runs`,
    }]);
  }
  return await judgeIssues(ring, job, probing ? [] : issues, ring.tree);
}
