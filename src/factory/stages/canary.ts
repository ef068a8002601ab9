import { userGit } from "../../git/git.ts";
import { safeName } from "../../system/hash.ts";
import { waitFor } from "../../system/pause.ts";
import { oneLine } from "../../system/text.ts";
import type { Route } from "../agents.ts";
import { makeCommit } from "../branch.ts";
import { lastWords, startAgent } from "../jobs/agent.ts";
import { promptFile } from "../jobs/commission.ts";
import { isRunning, readExit } from "../jobs/files.ts";
import { killJob } from "../jobs/kill.ts";
import { jobDirOf, worktreeOf } from "../layout.ts";
import { inScratch } from "../merge/preflight.ts";
import { describeRoute, resolveRole, substitutesFor } from "../routing.ts";
import { ruling, WHOLE_RUN } from "../run/mirror.ts";
import { hardStop } from "../run/rule.ts";
import type { Run } from "../run/run.ts";
import type { RunEvent } from "../run/state.ts";

const PATIENCE_MS = 240_000;

const PROMPT = "Run `git log -1` in your shell. If that works, answer " +
  "`CANARY: SHELLS_OK` followed by its output. If it does not, answer `CANARY: DEGRADED` " +
  "followed by your tools and the error. Do nothing else.";

/** Why a route cannot run a shell command in its sandbox, or `undefined` if it can. */
async function faultOf(run: Run, route: Route): Promise<string | undefined> {
  const { home, name, config } = run;
  const job = `_canary-${safeName(describeRoute(route))}`;
  const jobDir = jobDirOf(home, name, job);
  if (isRunning(jobDir)) await killJob(jobDir);
  // A host tells its model the latest commits' subjects, so only the shell may know this word.
  const tree = await userGit(home.root)(["rev-parse", `${run.intake.base}^{tree}`]);
  const word = crypto.randomUUID();
  const commit = await makeCommit(home, tree, [run.intake.base], `Canary\n\n${word}`);
  const scratch = { path: worktreeOf(home, name, job), commit };
  return await inScratch(home, scratch, { ...config, setup: "" }, async ({ root }) => {
    await startAgent(run, {
      route,
      jobDir,
      hooks: false,
      workdir: root,
      stdinFile: promptFile(jobDir, PROMPT),
      env: { DUALRING_ROLE: "canary", DUALRING_RUN: name, DUALRING_JOB_NAME: job },
    });
    if (!await waitFor(() => !isRunning(jobDir), PATIENCE_MS)) await killJob(jobDir);
    const { text, cause, tokens, cost } = lastWords(run.hosts, jobDir);
    run.record({ type: "spent", tokens, cost });
    if (readExit(jobDir)?.exit_code !== 0) return cause || "it gave no answer";
    if (text.includes("CANARY: SHELLS_OK") && text.includes(word)) return undefined;
    return `it did not show the command's output: ${oneLine(text)}`;
  });
}

/** Proves each backend before any work depends on it, and records what replaces one that fails. */
export async function canary(run: Run): Promise<void> {
  const { strategist, builders, runner, tracking } = run.intake;
  const classes = runner === "local" ? Object.values(run.config.when ?? {}) : [];
  const roles = new Map<string, "strategist" | "builders">([
    ...[builders, ...classes].map((role) => [role, "builders"] as const),
    ...run.fast ? [] : [[strategist, "strategist"] as const],
  ]);
  // A runner's hosts cannot be tried from here.
  if (runner === "actions" && builders !== strategist) roles.delete(builders);
  const faults = new Map<string, Promise<string | undefined>>();
  const tried = (route: Route) => {
    const key = describeRoute(route);
    if (!faults.has(key)) faults.set(key, faultOf(run, route));
    return faults.get(key);
  };

  const outcomes = await Promise.all([...roles].map(async ([role, use]) => {
    const { backend } = resolveRole(role, run.config, run.hosts);
    const failed: string[] = [];
    for (const candidate of [role, ...substitutesFor(role, backend, use)]) {
      const route = resolveRole(candidate, run.config, run.hosts);
      const fault = await tried(route);
      if (!fault) return { role, route, failed };
      failed.push(`${describeRoute(route)}: ${fault}`);
    }
    return { role, route: undefined, failed };
  }));

  const lost = outcomes.find(({ route }) => !route);
  if (lost) return hardStop(run, `CANARY: DEGRADED, with no substitute. ${lost.failed.join("; ")}`);
  const routes = outcomes.flatMap(({ role, route }) => route ? [{ role, route }] : []);
  const substitutions = outcomes.flatMap(({ role, route, failed }): RunEvent[] => {
    if (!route || failed.length === 0) return [];
    const text = `CANARY: DEGRADED ${failed.join("; ")}. ${
      describeRoute(route)
    } stands in for ${role}`;
    run.say(text);
    return ruling(WHOLE_RUN, tracking, text);
  });
  const note = routes.map(({ route }) => describeRoute(route)).join(", ");
  run.record(
    { type: "run", set: { routes } },
    { type: "stage", stage: "canary", set: { state: "done", note } },
    ...substitutions,
  );
}
