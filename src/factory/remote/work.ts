import { join } from "pathe";
import { parseWith } from "../../config/jsonc.ts";
import { userGit } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { removeWorktree, shareTree } from "../../git/worktrees.ts";
import { badInput, couldNotRun } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { makeCommit, treeWith } from "../branch.ts";
import { lastWords, type Workshop } from "../jobs/agent.ts";
import { type Commission, startBuilder } from "../jobs/commission.ts";
import { readReport } from "../jobs/report.ts";
import { awaitExit } from "../jobs/start.ts";
import { jobBranch, jobDirOf, reportPath } from "../layout.ts";
import { excusesIn } from "../merge/ring.ts";
import { DISPATCH_FILE, dispatchSchema, type RemoteResult, RESULT_FILE } from "./schema.ts";

/** The jobs of the dispatch branch that is checked out, if one is. */
export function dispatchedIn(repo: Repo): Commission[] | undefined {
  const text = readText(join(repo.root, DISPATCH_FILE));
  return text === undefined ? undefined : parseWith(dispatchSchema, text, DISPATCH_FILE).jobs;
}

/** Takes out the values of this runner's secrets, since the branch may be public. */
function withoutSecrets(text: string): string {
  const secrets = Object.entries(Deno.env.toObject())
    .filter(([name, value]) => /KEY|TOKEN|SECRET|PASSWORD/i.test(name) && value.length >= 8);
  return secrets.reduce((rest, [, value]) => rest.replaceAll(value, "[secret]"), text);
}

/** On a runner: runs one dispatched builder, and leaves its work and its ending on the job's branch. */
export async function work(
  shop: Workshop,
  job: string,
): Promise<RemoteResult & { branch: string }> {
  const { home } = shop;
  const commission = dispatchedIn(home)?.find((one) => one.job === job);
  if (!commission) {
    throw badInput(
      `${DISPATCH_FILE} has no job ${job}`,
      "check out the dispatch branch that has it",
    );
  }
  const { run, base, route } = commission;
  const worktree = await startBuilder(shop, commission);
  const jobDir = jobDirOf(home, run, job);
  const exit = await awaitExit(jobDir);
  if (!exit) throw couldNotRun(`The wrapper of ${job} died`);

  const { tree, head } = await workingTree(worktree);
  await shareTree(worktree, tree);
  const { cause, outage } = lastWords(shop.hosts, jobDir);
  const result: RemoteResult = {
    version: 1,
    job,
    exit,
    head,
    backend: route.backend,
    excuses: excusesIn(worktree),
    work: await makeCommit(home, tree, [base], `Work of ${job}`),
    report: withoutSecrets(readReport(join(worktree.root, reportPath(run, job))).text),
    cause: exit.exit_code === 0 ? "" : withoutSecrets(cause),
    outage,
  };
  const files = { [RESULT_FILE]: `${JSON.stringify(result, null, 2)}\n` };
  const sealed = await treeWith(home, result.work, files);
  const tip = await makeCommit(home, sealed, [result.work], `Result of ${job}`);
  const branch = jobBranch(run, job);
  await userGit(home.root)(["update-ref", `refs/heads/${branch}`, tip]);
  await removeWorktree(home, worktree.root, { scratch: true });
  return { ...result, branch };
}
