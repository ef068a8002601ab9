import { relative } from "pathe";
import { describeEnding, type RunResult } from "../../system/process.ts";
import { clip } from "../../system/text.ts";
import { deadlineMs, portable, Unavailable, withCall } from "../call.ts";
import { explain } from "../examine.ts";
import type { Job } from "../job.ts";
import { runnerJob, type SuitePlan } from "../plan.ts";
import type { Project } from "../projects.ts";
import type { Ring } from "../ring.ts";
import { type Checkout, isWithin } from "../site.ts";
import type { Call, Language } from "../tool.ts";
import {
  isGreen,
  type TestCall,
  type TestOptions,
  type TestReport,
  type TestRun,
  type TestRunner,
} from "./run.ts";

export interface RunOptions extends TestOptions {
  /** Run again whatever is stored, as a test for flakiness needs. */
  again?: boolean | undefined;
}

const MESSAGE_LIMIT = 4000;

/** A runner's report with root-relative paths, unique ids and nothing of the checkout's path. */
function normalised(report: TestReport, runner: TestRunner, call: Call) {
  const text = (message: string) => clip(portable(message, call).trim(), MESSAGE_LIMIT);
  const copies = new Map<string, number>();
  const tests = report.tests.map((test) => {
    const file = call.relative(test.file);
    const id = portable(
      test.id ?? [file, test.name].filter(Boolean).join(runner.separator ?? "::"),
      call,
    );
    const copy = (copies.get(id) ?? 0) + 1;
    copies.set(id, copy);
    const message = test.message && text(test.message);
    return { ...test, file, id: copy > 1 ? `${id} #${copy}` : id, message };
  });
  const errors = report.errors.map((e) => ({
    file: call.relative(e.file),
    message: text(e.message),
  }));
  const coverage = report.coverage && Object.fromEntries(
    Object.entries(report.coverage).map(([file, lines]) => [call.relative(file), lines]),
  );
  return { tests, errors, coverage, complete: report.complete, notes: report.notes };
}

/** The tests of a project, or of several that share a runner, on any tree. */
export class Suite {
  readonly job: Job<TestRunner>;
  readonly gate: string;
  readonly language: Language;
  readonly projects: readonly Project[];
  readonly deadlineMs: number;
  /** What the runs in the worktree could not do. */
  readonly notes: string[] = [];
  readonly #folders: string[];
  readonly #nested: string[];

  constructor(readonly ring: Ring, { job, projects }: SuitePlan) {
    this.job = job;
    this.gate = job.gate;
    this.language = job.language;
    this.projects = projects;
    this.deadlineMs = deadlineMs(ring, job);
    const dirs = projects.map(({ dir }) => dir).sort();
    this.#folders = dirs.includes(job.dir) ? [] : dirs;
    this.#nested = ring.projects.of(job.language).filter((other) =>
      other.dir !== job.dir && isWithin(job.dir, other.dir) &&
      runnerJob(other, ring.head, ring.config)?.dir === other.dir
    ).map(({ dir }) => dir);
  }

  /** Whether a root-relative path lies in what this suite runs. */
  covers(path: string): boolean {
    const within = (dir: string) => isWithin(dir, path);
    return (this.#folders[0] ? this.#folders : [this.job.dir]).some(within) &&
      !this.#nested.some(within);
  }

  /** Runs the tests in the worktree. Only a green run is ever reused. */
  async head(options: RunOptions = {}): Promise<TestRun> {
    const { ring } = this;
    const run = () => ring.turns.together(() => this.#run(this.job, ring.head, options));
    const keeping = { live: true, usable: isGreen };
    const done =
      await (options.again ? run() : ring.cache.get(this.#key(ring.tree, options), run, keeping));
    this.notes.push(...done.notes ?? []);
    return done;
  }

  base(options: RunOptions = {}): Promise<TestRun> {
    return this.on(this.ring.base, options);
  }

  /** Runs a tree's tests in a scratch checkout, with the runner that this tree adopts. */
  on(tree: string, options: RunOptions = {}): Promise<TestRun> {
    const { ring } = this;
    const run = async () => {
      try {
        const checkout = await ring.checkout(tree, "tests");
        const present = this.projects.filter(({ dir }) => checkout.has(dir));
        const job = present.map((project) => runnerJob(project, checkout, ring.config)).find(
          Boolean,
        );
        if (!job) return { tests: [], errors: [], complete: true, runner: "", ms: 0 };
        return await ring.turns.alone(() => this.#run(job, checkout, options));
      } catch (error) {
        return this.#failed(this.job, error, 0);
      }
    };
    if (options.again) return run();
    return ring.cache.get(this.#key(tree, options), run, { usable: (done) => done.complete });
  }

  #key(tree: string, { only, coverage }: TestOptions): unknown {
    const ids = only?.map(({ id }) => id);
    return [
      "tests",
      this.ring.identity(this.job),
      tree,
      this.#folders,
      this.#nested,
      ids,
      coverage,
    ];
  }

  #failed({ tool }: Job<TestRunner>, error: unknown, ms: number): TestRun {
    const cause = error instanceof Unavailable ? error.why : undefined;
    const problem = explain(error);
    return { tests: [], errors: [], complete: false, runner: tool.name, problem, cause, ms };
  }

  async #run(job: Job<TestRunner>, checkout: Checkout, options: TestOptions): Promise<TestRun> {
    const began = Date.now();
    const { name } = job.tool;
    const below = (dirs: string[]) =>
      dirs.filter((dir) => dir !== job.dir && checkout.has(dir))
        .map((dir) => relative(`/${job.dir}`, `/${dir}`));
    try {
      return await withCall(this.ring, job, checkout, [], async (call) => {
        let last: RunResult | undefined;
        const { exec } = call;
        const testCall: TestCall = Object.assign(call, {
          only: options.only,
          coverage: options.coverage,
          overridden: Boolean(job.settings.program ?? job.settings.args),
          folders: below(this.#folders),
          nested: below(this.#nested),
          exec: async (...args: Parameters<Call["exec"]>) => last = await exec(...args),
        });
        const report = normalised(await job.tool.run(testCall), job.tool, call);
        const run: TestRun = { ...report, runner: name, ms: Date.now() - began };
        const ending = last ? portable(describeEnding(last), call) : "did not start";
        if (!run.complete) run.problem = `${name} gave no complete report: it ${ending}`;
        else if (last?.code && isGreen(run) && run.tests.length > 0) {
          run.errors.push({ file: "", message: `${name} failed although no test did\n${ending}` });
        }
        return run;
      });
    } catch (error) {
      return this.#failed(job, error, Date.now() - began);
    }
  }
}
