import { notRun } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { toFailure } from "../system/errors.ts";
import type { RunResult } from "../system/process.ts";
import { noReport, portable, type Setting, withCall } from "./call.ts";
import type { Job } from "./job.ts";
import type { Checkout } from "./site.ts";
import type { Call, Issue, Tool } from "./tool.ts";

/** Keeps a command line well under the system's limit. */
const FILES_A_CALL = 400;

/** The issues in a tool's output. A failure with nothing to show for it is never a pass. */
export async function issuesIn(tool: Tool, output: RunResult, call: Call): Promise<Issue[]> {
  let issues: Issue[] | undefined;
  try {
    if ((tool.statuses ?? [0, 1]).includes(output.code)) issues = await tool.parse?.(output, call);
  } catch {
    // What the tool printed says more than the parser's complaint.
  }
  if (!issues || (output.code !== 0 && issues.length === 0)) throw noReport(tool.name, output);
  return issues;
}

const placed = (issues: readonly Issue[], call: Call): Issue[] =>
  issues.map((issue) => ({
    ...issue,
    file: call.relative(issue.file),
    message: portable(issue.message, call).trim(),
  }));

/** Runs a tool on root-relative files of a checkout. The issues' paths are root-relative. */
export async function examine(
  setting: Setting,
  job: Job,
  checkout: Checkout,
  files: readonly string[],
): Promise<Issue[]> {
  const { tool } = job;
  const once = (some: readonly string[]) =>
    withCall(setting, job, checkout, some, async (call) => {
      const found = await tool.examine?.(call) ??
        await issuesIn(tool, await call.exec(tool.args?.(call) ?? []), call);
      return placed(found, call);
    });
  if (tool.scope !== "file") return await once(files);
  const batches: Issue[][] = [];
  for (let at = 0; at < files.length; at += FILES_A_CALL) {
    batches.push(await once(files.slice(at, at + FILES_A_CALL)));
  }
  return batches.flat();
}

/** Runs a linter on a text as if it were the file. */
export const examineText = (
  setting: Setting,
  job: Job,
  checkout: Checkout,
  file: string,
  stdin: string,
): Promise<Issue[]> =>
  withCall(setting, job, checkout, [file], async (call) => {
    const output = await call.exec(job.tool.stdin?.(call.files[0] ?? "", call) ?? [], { stdin });
    const found = placed(await issuesIn(job.tool, output, call), call);
    return found.map((issue) => ({ ...issue, file }));
  });

/** What a formatter makes of a text as if it were the file; `undefined` if it rejects it. */
export const formatText = (
  setting: Setting,
  job: Job,
  checkout: Checkout,
  file: string,
  stdin: string,
): Promise<string | undefined> =>
  withCall(setting, job, checkout, [file], async (call) => {
    const output = await call.exec(job.tool.stdin?.(call.files[0] ?? "", call) ?? [], { stdin });
    return output.code === 0 && (output.stdout || !stdin.trim()) ? output.stdout : undefined;
  });

/** The cause of a failure and its fix, on one line. */
export function explain(error: unknown): string {
  const { message, hints } = toFailure(error);
  return [message.replace(/\.$/, ""), ...hints.map((hint) => `Fix: ${hint}`)].join(". ");
}

export const unanswered = (gate: string, error: unknown): GateResult =>
  notRun(gate, explain(error));
