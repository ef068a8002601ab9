import { gateResult, notRun } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { touchedPaths } from "../git/diff.ts";
import { settleTree } from "../git/settle.ts";
import { badInput } from "../system/errors.ts";
import { slots } from "../system/slots.ts";
import { someOf } from "../system/text.ts";
import { unanswered } from "./examine.ts";
import { EXTRA_GATES } from "./extra.ts";
import type { Job } from "./job.ts";
import { gateNames } from "./plan.ts";
import type { RingRequest, RingResult } from "./request.ts";
import { Ring } from "./ring.ts";
import { isWithin } from "./site.ts";
import { judgeTests } from "./tests/judge.ts";
import { Suite } from "./tests/suite.ts";
import { runTool } from "./tool-gate.ts";
import type { Definition } from "./tool.ts";

interface Task {
  job: Job<Definition>;
  run(): Promise<GateResult>;
}

const selects = (only: string | undefined, gate: string) =>
  only === undefined || gate === only || gate.startsWith(`${only}:`);

async function runSuite(suite: Suite): Promise<GateResult> {
  const result = await judgeTests(suite);
  const notes = [suite.job.tool.note ?? [], suite.notes].flat();
  return { ...result, coverage: [...new Set([...result.coverage, ...notes])] };
}

/** Runs tasks side by side, each after the tools that it names. */
function runTasks(ring: Ring, tasks: readonly Task[]): Promise<GateResult[]> {
  const { onProgress } = ring.request;
  const inSlot = slots(ring.config.gates.parallel ?? Math.max(2, navigator.hardwareConcurrency));
  const started = new Map<Task, Promise<GateResult>>();
  const skipped = new Set<GateResult>();
  const perform = async ({ job, run }: Task) => {
    const { gate, tool, dir } = job;
    onProgress?.({ gate, state: "waiting" });
    const earlier = tasks.filter((other) =>
      other.job.dir === dir && tool.after?.includes(other.job.tool.name)
    );
    const bad = (await Promise.all(earlier.map(start))).find((r) => !r.passed || skipped.has(r));
    const result = bad
      ? gateResult(gate, [], [`not run, because ${bad.gate} has to pass first`])
      : await inSlot(() => {
        onProgress?.({ gate, state: "running" });
        return run().catch((error) => unanswered(gate, error));
      });
    if (bad) skipped.add(result);
    onProgress?.({ gate, state: result.outcome });
    return result;
  };
  const start = (task: Task): Promise<GateResult> => {
    const result = started.get(task) ?? perform(task);
    started.set(task, result);
    return result;
  };
  return Promise.all(tasks.map(start));
}

/** Says which changed source files no tool or test looked at, or that none was looked at. */
function unexamined(ring: Ring, tasks: readonly Task[]): string[] {
  if (ring.changes.length === 0) return ["nothing differs from the base, so no tool ran"];
  const real = tasks.map(({ job }) => job).filter(({ tool }) =>
    tool.program !== undefined && !("narrow" in tool)
  );
  if (real.length === 0) {
    return [
      `no tool or test examined this change (${someOf(touchedPaths(ring.changes), 3)}). ` +
      "See what can run here: dualring gate list",
    ];
  }
  const given = new Set(real.flatMap(({ files }) => files));
  const missed = ring.changes.map(({ path }) => path).filter((path) =>
    !given.has(path) &&
    ring.projects.languages.some((language) =>
      language.markers.length > 0 && language.sources.test(path) &&
      !real.some((job) => job.language === language && isWithin(job.dir, path))
    )
  );
  return missed.length > 0 ? [`no tool or test examined ${someOf(missed)}`] : [];
}

async function runPlan(ring: Ring): Promise<GateResult[]> {
  const { only, slow, onProgress } = ring.request;
  const extras = EXTRA_GATES.filter(({ name }) => selects(only, name));
  const known = [...gateNames(ring.projects.languages), ...EXTRA_GATES.map(({ name }) => name)];
  if (only !== undefined && !known.includes(only.split(":")[0] ?? "")) {
    throw badInput(`there is no gate ${JSON.stringify(only)}`, "dualring gate list");
  }
  const { tools, suites, settled } = ring.plan;
  const later = tools.filter(({ tool, gate }) => tool.network && !slow && selects(only, gate));
  if (later.length > 0) ring.deferred = true;
  // Tests take longest, so they start first.
  const tasks: Task[] = [
    ...suites.map((plan) => ({ job: plan.job, run: () => runSuite(new Suite(ring, plan)) })),
    ...tools.filter((job) => !later.includes(job))
      .map((job) => ({ job, run: () => runTool(ring, job) })),
  ].filter(({ job }) => selects(only, job.gate));
  const ran = await runTasks(ring, tasks);
  const tests = ran.splice(0, suites.filter(({ job }) => selects(only, job.gate)).length);
  const results = [...ran, ...tests, ...settled.filter(({ gate }) => selects(only, gate))];
  for (const { name: gate, run } of extras) {
    onProgress?.({ gate, state: "running" });
    const result = await run(ring, results).catch((error) => unanswered(gate, error));
    onProgress?.({ gate, state: result?.outcome ?? "pass" });
    if (result) results.push(result);
  }
  if (only !== undefined) {
    const why = `${only} did not run: it is not adopted here, or the change does not reach it`;
    return results.length > 0 ? results : [gateResult(only, [], [why])];
  }
  const notes = [
    ...unexamined(ring, tasks),
    ...later.map(({ gate }) => `${gate} needs the network, and waits for dualring check`),
  ];
  return notes.length > 0 ? [...results, gateResult("coverage", [], notes)] : results;
}

async function runOnce(request: RingRequest) {
  const ring = await Ring.open(request);
  const gates = await runPlan(ring).finally(() => ring.close());
  const { now, changed } = ring.changes.length > 0
    ? await settleTree(request.repo, request.tree)
    : { now: request, changed: [] };
  if (changed.length === 0) ring.cache.commit();
  const result = { tree: request.tree, gates, stamps: ring.stamps, deferred: ring.deferred };
  return { result, changed, tree: now.tree };
}

/** Runs the project's tools and tests over a change. If the tree moves meanwhile, once more. */
export async function runGates(request: RingRequest): Promise<RingResult> {
  const first = await runOnce(request);
  if (first.changed.length === 0 || request.signal?.aborted) return first.result;
  const { result, changed, tree } = await runOnce({ ...request, tree: first.tree });
  if (changed.length === 0) return result;
  const why = `${someOf(changed)} changed while the gates ran, twice. ` +
    "Fix: stop the tool or test that writes there, or ignore the file in git";
  return { ...result, tree, gates: [...result.gates, notRun("tree", why)] };
}
