import { userGit } from "../../git/git.ts";
import { makeCommit, push, requireBranch, treeWith } from "../branch.ts";
import type { Commission } from "../jobs/commission.ts";
import { jobBranch } from "../layout.ts";
import type { Run } from "../run/run.ts";
import { DISPATCH_FILE } from "./schema.ts";

type Row = Pick<Commission, "run" | "job" | "issue" | "route">;

/** Jobs in the form that `strategy.matrix` takes. */
export const matrixOf = (jobs: readonly Row[]) => ({
  include: jobs.map(({ run, job, issue, route }) => (
    { job, issue, branch: jobBranch(run, job), backend: route.backend }
  )),
});

/** Pushes a branch that holds these jobs. Its push starts the workflow, which does the rest. */
export async function sendBatch(run: Run, jobs: readonly Commission[]): Promise<void> {
  const { home, config: { remote } } = run;
  const ref = `refs/heads/dispatch/${run.name}/${jobs[0]?.job}`;
  // A batch that was pushed just before a crash is not started twice.
  if (!await userGit(home.root).maybe(["ls-remote", "--", remote, ref])) {
    const head = await requireBranch(home, run.branch);
    const text = `${JSON.stringify({ version: 1, jobs }, null, 2)}\n`;
    const tree = await treeWith(home, head, { [DISPATCH_FILE]: text });
    const commit = await makeCommit(home, tree, [head], `Dispatch builders of ${run.name}`);
    await push(home, remote, `refs/heads/${run.branch}`, `${commit}:${ref}`);
  }
  run.record(
    ...jobs.map(({ slug }) => ({ type: "issue", slug, set: {}, attempt: { sent: ref } } as const)),
  );
}

/** Deletes a finished run's dispatch branches, and the branches of the jobs that it merged. */
export async function withdrawBranches(run: Run): Promise<void> {
  const refs = run.state.issues.flatMap(({ attempts, phase }) => {
    const merged = phase === "merged" && attempts.at(-1);
    const work = merged && merged.sent ? [`refs/heads/${jobBranch(run.name, merged.job)}`] : [];
    return [...attempts.flatMap(({ sent }) => sent ?? []), ...work];
  });
  if (refs.length === 0) return;
  const deletions = [...new Set(refs)].map((ref) => `:${ref}`);
  await push(run.home, run.config.remote, ...deletions).catch(() =>
    run.say("kept remote branches")
  );
}
