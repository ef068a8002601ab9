import { join } from "pathe";
import { parseWith } from "../../config/jsonc.ts";
import { userGit } from "../../git/git.ts";
import { readFromTree } from "../../git/objects.ts";
import { Failure } from "../../system/errors.ts";
import { readDerived, writeAtomic, writeDerived } from "../../system/files.ts";
import { assign } from "../assignment.ts";
import { freshWorktree } from "../jobs/commission.ts";
import type { Evidence } from "../jobs/diagnose.ts";
import { jobFiles, readExit } from "../jobs/files.ts";
import { metaOf } from "../jobs/start.ts";
import { jobBranch, jobDirOf, reportPath } from "../layout.ts";
import { setUpWorktree } from "../merge/preflight.ts";
import type { Run } from "../run/run.ts";
import type { Attempt } from "../run/state.ts";
import { type RemoteResult, RESULT_FILE, resultSchema } from "./schema.ts";

const resultFile = (jobDir: string) => join(jobDir, "job.remote.json");

/** What a runner sent back for a job. Absent for one that ran here. */
export const remoteResult = (jobDir: string): RemoteResult | undefined =>
  readDerived(resultFile(jobDir));

/** The result on a job's branch, or why that branch is not what `factory work` leaves. */
async function resultAt(
  run: Run,
  tip: string,
  { job, base }: Attempt,
): Promise<RemoteResult | string> {
  const text = await readFromTree(run.home, tip, RESULT_FILE);
  if (text === undefined) return "its branch has no exit file from the runner";
  let result;
  try {
    result = parseWith(resultSchema, text, RESULT_FILE);
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
  const parents = await userGit(run.home.root).maybe(["rev-parse", `${tip}^@`, `${result.work}^@`]);
  if (result.job !== job || parents !== `${result.work}\n${base}`) {
    return "its branch holds commits that are not dualring's own for this job";
  }
  return result.head === base ? result : `the builder committed: HEAD was ${result.head}`;
}

/** Lays a remote job out like a local one that has just ended, so that it is judged like one. */
async function unpack(
  run: Run,
  { job, base, freeze }: Attempt,
  result: RemoteResult,
): Promise<void> {
  const bare = { home: run.home, hosts: run.hosts, config: { ...run.config, setup: "" } };
  const worktree = await freshWorktree(bare, { run: run.name, job, base });
  await userGit(worktree.root)(["read-tree", "-u", "--reset", result.work]);
  await setUpWorktree(run.home, worktree, run.config);
  assign(worktree, { base, freeze, mayTouch: [] });
  const report = join(worktree.root, reportPath(run.name, job));
  writeAtomic(report, result.report);
  const jobDir = jobDirOf(run.home, run.name, job);
  const command = ["dualring", "factory", "work", job];
  const meta = metaOf({
    jobDir,
    workdir: worktree.root,
    command,
    backend: "actions",
    reportPath: report,
  });
  writeDerived(resultFile(jobDir), result);
  writeDerived(jobFiles(jobDir).meta, meta);
  writeDerived(jobFiles(jobDir).exit, { ...result.exit, id: meta.id });
}

/** The evidence that remote jobs give. With `fetch`, it first looks for branches that came back. */
export async function collect(run: Run, attempts: readonly Attempt[], fetch: boolean) {
  const { home, name, config } = run;
  const git = userGit(home.root);
  const local = `refs/dualring/remote/${name}`;
  const refspec = `+refs/heads/${jobBranch(name, "*")}:${local}/*`;
  const flags = ["-q", "--no-tags", "--no-write-fetch-head", "--refmap="];
  if (fetch) await git(["fetch", ...flags, "--", config.remote, refspec]);
  const found: Evidence[] = [];
  for (const attempt of attempts) {
    const id = attempt.job;
    const tip = fetch && await git.maybe(["rev-parse", "--verify", "--quiet", `${local}/${id}`]);
    const ended = () => readExit(jobDirOf(home, name, id));
    const result = tip && !ended() && await resultAt(run, tip, attempt);
    if (result && typeof result !== "string") await unpack(run, attempt, result);
    const minutes = (Date.now() - (attempt.excusedAt ?? Date.parse(attempt.at))) / 60_000;
    if (ended()) found.push({ kind: "DONE_OK", id, detail: "" });
    else if (result) found.push({ kind: "LEGACY_UNWRAPPED", id, detail: `${result}` });
    else if (minutes > config.remoteMinutes) {
      found.push({
        kind: "STALL",
        id,
        detail: `no branch has come back in ${Math.round(minutes)} min`,
      });
    }
  }
  return found;
}
