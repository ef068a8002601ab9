import { join } from "pathe";
import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { blocks, section } from "../../review/quote.ts";
import { badInput, couldNotRun, describeFailure, Failure } from "../../system/errors.ts";
import { exists, listDirectory, readText, remove, writeAtomic } from "../../system/files.ts";
import { pause } from "../../system/pause.ts";
import { oneLine, someOf } from "../../system/text.ts";
import type { Route } from "../agents.ts";
import { requireBranch } from "../branch.ts";
import { lastWords, startAgent } from "../jobs/agent.ts";
import { freshWorktree, hasStarted, promptFile } from "../jobs/commission.ts";
import { describeEvidence, isStuck } from "../jobs/diagnose.ts";
import { readExit } from "../jobs/files.ts";
import { SWEEP_MS } from "../jobs/watchdog.ts";
import { jobBranch, jobDirOf, jobName, runFolder, worktreeOf } from "../layout.ts";
import { cleanUp } from "../merge/sweep.ts";
import type { Pace } from "../run/build.ts";
import { rulingsOf, WHOLE_RUN } from "../run/mirror.ts";
import { type Run, watchdogFor } from "../run/run.ts";
import { isOver, type RunEvent, type StageName, type StageState } from "../run/state.ts";
import { halted, stageStop, type Stop } from "../run/stops.ts";

/** What a stage's agent left. */
export interface Delivery {
  worktree: Repo;
  /** Its folder for artifacts, absolute. */
  folder: string;
  /** The main artifact. */
  text: string;
  /** Its last message. */
  said: string;
  place: string;
  jobDir: string;
  base: string;
}

export interface Stage {
  name: StageName;
  route: Route;
  /** It changes the project. Any other stage must leave its worktree as it found it. */
  edits: boolean;
  /** The name of its main artifact. */
  artifact: string;
  prompt(base: string): Promise<string>;
  /** Takes the artifacts in, and gives what to record. Throws `badInput` if they will not do. */
  accept(delivery: Delivery): Promise<{ note: string; events?: RunEvent[] }>;
  /** True if an interrupted `accept` has done its work already. */
  accepted?(place: string, base: string): Promise<boolean>;
}

type Current = NonNullable<StageState["current"]>;

/** The first agent, a nudge in its worktree, and a fresh agent. */
const RUNGS = ["started", "nudged", "respawned"];

/** Copies files and folders, but no links: they could lead out of the worktree. */
export function copyInto(from: string, to: string, names?: readonly string[]): void {
  for (const { name, isFile, isDirectory } of listDirectory(from)) {
    if (names && !names.includes(name)) continue;
    if (isDirectory) copyInto(join(from, name), join(to, name));
    if (!isFile) continue;
    Deno.mkdirSync(to, { recursive: true });
    Deno.copyFileSync(join(from, name), join(to, name));
  }
}

async function launch(run: Run, stage: Stage, { job, place, base }: Current): Promise<void> {
  const jobDir = jobDirOf(run.home, run.name, job);
  if (await hasStarted(jobDir)) return;
  const workdir = worktreeOf(run.home, run.name, place);
  if (job === place || !exists(workdir)) {
    await freshWorktree(run, { run: run.name, job: place, base });
  }
  const problem = run.state.stages[stage.name].last?.problem;
  const prompt = blocks(
    await stage.prompt(base),
    section(
      "Where to write",
      `Your files go in ${
        runFolder(run.name)
      }/, which git ignores. The main one is ${stage.artifact}.`,
    ),
    section("Rulings, which bind you", rulingsOf(run, WHOLE_RUN)),
    problem && section(
      job === place
        ? "Why the agent before you failed"
        : "Your files are there, but will not do yet",
      problem,
    ),
  );
  await startAgent(run, {
    route: stage.route,
    hooks: stage.edits,
    jobDir,
    workdir,
    stdinFile: promptFile(jobDir, prompt),

    env: { DUALRING_ROLE: stage.name, DUALRING_RUN: run.name, DUALRING_JOB_NAME: job },
  });
}

async function receive(run: Run, stage: Stage, { job, place, base }: Current) {
  const jobDir = jobDirOf(run.home, run.name, job);
  const path = worktreeOf(run.home, run.name, place);
  if (await stage.accepted?.(place, base)) return { note: "done" };
  const { text: said, cause } = lastWords(run.hosts, jobDir);
  const code = readExit(jobDir)?.exit_code;
  if (code !== 0) throw badInput(`the agent ended with exit_code=${code ?? "none"} ${cause}`);
  if (!exists(`${path}/.git`)) throw badInput("its worktree is gone");
  const worktree = findRepo(path);
  const { tree, head } = await workingTree(worktree);
  const changed = stage.edits ? [] : touchedPaths(await changesBetween(worktree, base, tree));
  if (head !== base) throw badInput("the agent committed", `git reset --soft ${base}`);
  if (changed.length > 0) {
    throw badInput(`this stage changes no file, but ${someOf(changed)} changed`, "undo that");
  }

  const folder = join(path, runFolder(run.name));
  const file = join(folder, stage.artifact);
  const delivery = { worktree, folder, said, place, jobDir, base };
  const text = readText(file);
  if (text?.trim()) return await stage.accept({ ...delivery, text });
  // The agent may have said its artifact in place of writing it. Those are still its own words.
  try {
    writeAtomic(file, said);
    return await stage.accept({ ...delivery, text: said });
  } catch (error) {
    remove(file);
    if (!(error instanceof Failure) || error.kind !== "bad-input") throw error;
    const missing = `${runFolder(run.name)}/${stage.artifact} is missing`;
    throw badInput(`${missing}, and the last message will not do: ${error.message}`, "write it");
  }
}

/** Waits for the agent. Gives a stop if it stalls or the run is interrupted. */
async function attend(
  run: Run,
  stage: StageName,
  job: string,
  pace: Pace,
): Promise<Stop | undefined> {
  const watchdog = watchdogFor(run);
  for (;; await pause(SWEEP_MS)) {
    const { current, hold } = run.state.stages[stage];
    if (current?.job !== job) return;
    const watched = {
      id: job,
      job_dir: jobDirOf(run.home, run.name, job),
      excusedAt: current.excusedAt,
    };
    const [seen] = await watchdog.sweep([watched]);
    if (seen && isStuck(seen)) {
      const stalled = { reason: "STALL", evidence: [describeEvidence(seen)] } satisfies typeof hold;
      run.record({ type: "stage", stage, set: { hold: stalled } });
      return stageStop(run, stage, stalled);
    }
    if (hold) run.record({ type: "stage", stage, set: { hold: null } });
    const interruption = halted(run) ?? (seen ? undefined : pace.timeUp());
    if (seen || interruption) return interruption;
  }
}

/** Runs a stage's agent until its artifact is valid: fetch, nudge once, respawn. It writes none. */
export async function runStage(run: Run, stage: Stage, pace: Pace): Promise<Stop | undefined> {
  const { name } = stage;
  const set = (changes: Extract<RunEvent, { type: "stage" }>["set"]): RunEvent => ({
    type: "stage",
    stage: name,
    set: changes,
  });
  for (let now; !isOver(now = run.state.stages[name]);) {
    const { current, last, tries, ladderFrom, hold } = now;
    if (hold?.reason === "FAILED") return stageStop(run, name, hold);
    if (!current) {
      const rung = RUNGS[tries - ladderFrom];
      const job = jobName(`_${name}`, tries + 1);
      const where = rung === "nudged" && last
        ? last
        : { place: job, base: await requireBranch(run.home, run.branch) };
      const evidence = [
        oneLine(last?.problem ?? "", 1000),
        "a nudge and a fresh agent did not help",
      ];
      if (rung) run.say(`${name}: ${rung}`);
      run.record(set(
        rung
          ? {
            state: "running",
            tries: tries + 1,
            current: { job, place: where.place, base: where.base },
          }
          : { hold: { reason: "FAILED", evidence } },
      ));
      continue;
    }
    await launch(run, stage, current);
    const stop = await attend(run, name, current.job, pace);
    if (stop) return stop;
    if (run.state.stages[name].current?.job !== current.job) continue;

    const { tokens, cost, outage, cause } = lastWords(
      run.hosts,
      jobDirOf(run.home, run.name, current.job),
    );
    const spent: RunEvent = { type: "spent", tokens, cost };
    if (outage) {
      run.record(set({ current: null, last: null, ladderFrom: tries }), spent);
      throw couldNotRun(
        `The ${name} agent could not work: ${cause}`,
        "once its host works, run this again",
      );
    }
    try {
      const { note, events = [] } = await receive(run, stage, current);
      run.record(set({ state: "done", note, current: null, last: null }), spent, ...events);
      run.say(`${name}: ${note}`);
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== "bad-input") throw error;
      const problem = describeFailure(error);
      run.say(`${name}: ${oneLine(problem)}`);
      run.record(
        set({ current: null, last: { place: current.place, base: current.base, problem } }),
        spent,
      );
    }
  }
  await clearStage(run, name);
}

/** Removes the worktrees of a stage that is over. */
export async function clearStage(run: Run, name: StageName): Promise<void> {
  for (let attempt = 1; attempt <= run.state.stages[name].tries; attempt++) {
    const place = jobName(`_${name}`, attempt);
    const worktree = worktreeOf(run.home, run.name, place);
    const leftover = {
      run: run.name,
      factoryBranch: run.branch,
      jobBranch: jobBranch(run.name, place),
      worktree,
    };
    await cleanUp(run.home, leftover);
  }
}
