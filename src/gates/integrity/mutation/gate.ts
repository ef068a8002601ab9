import { relative } from "pathe";
import { gateResult, judged, toFindings } from "../../../findings/finding.ts";
import type { GateResult } from "../../../findings/schema.ts";
import { plural } from "../../../system/text.ts";
import { noReport, Unavailable, withCall } from "../../call.ts";
import { explain } from "../../examine.ts";
import { type Job, jobAt } from "../../job.ts";
import type { Ring } from "../../ring.ts";
import { Suite } from "../../tests/suite.ts";
import { draftsOf, type Remark } from "../remarks.ts";
import { type Written, writtenCode } from "../written.ts";
import { cargoMutants } from "./cargo-mutants.ts";
import type { Engine, Mutant } from "./engine.ts";
import { mutmut } from "./mutmut.ts";
import { stryker } from "./stryker.ts";

const ENGINES = [stryker, mutmut, cargoMutants];

interface Work {
  job: Job<Engine>;
  files: Written[];
}

async function workFor(ring: Ring): Promise<Work[]> {
  const work = new Map<string, Work>();
  for (const plan of ring.plan.suites) {
    const { language, dir } = plan.job;
    const engine = ENGINES.find((one) => one.language === language.name);
    if (!engine) continue;
    const named = ring.config.integrity.mutation && { why: "asked for in dualring.jsonc" };
    const tool: Engine = {
      ...engine,
      adopted: (site) => engine.adopted(site) ?? (named || undefined),
    };
    const job = jobAt(tool, language, ring.head.site(dir), ring.config);
    if (!job) continue;
    const suite = new Suite(ring, plan);
    const files = (await writtenCode(ring))
      .filter(({ path }) => suite.covers(path) && language.sources.test(path));
    if (files.length === 0) continue;
    work.set(job.gate, { job, files: [...work.get(job.gate)?.files ?? [], ...files] });
  }
  return [...work.values()];
}

async function mutate(ring: Ring, { job, files }: Work, seconds: number) {
  const timed = { ...job, settings: { timeoutSeconds: seconds } };
  const checkout = await ring.checkout(ring.tree, job.gate);
  const targets = files.map((file) => ({
    ...file,
    local: relative(`/${job.dir}`, `/${file.path}`),
  }));
  return await withCall(ring, timed, checkout, [], async (call) => {
    const output = await call.exec(job.tool.args(call, targets)).catch((error) => {
      if (!(error instanceof Unavailable && error.why === "timed-out")) throw error;
    });
    const mutants = job.tool.tried(call, targets)
      .map((mutant): Mutant => ({ ...mutant, file: call.relative(mutant.file) }));
    if (
      output?.code && mutants.length === 0 && !job.tool.idle.test(output.stdout + output.stderr)
    ) {
      throw noReport(job.tool.name, output);
    }
    return { mutants, finished: output !== undefined };
  });
}

/** Mutates the changed lines with the project's own engine, once all else is green. */
export async function judgeMutants(
  ring: Ring,
  results: readonly GateResult[],
): Promise<GateResult | undefined> {
  const { mutation, mutationSeconds } = ring.config.integrity;
  const work = mutation === false ? [] : await workFor(ring);
  if (work.length === 0) return undefined;
  if (!ring.request.slow) {
    ring.deferred = true;
    return gateResult("mutation", [], ["mutation waits for dualring check"]);
  }
  if (results.some(({ passed }) => !passed)) {
    return gateResult("mutation", [], ["not run, because the other gates have to pass first"]);
  }
  const remarks: Remark[] = [];
  const notes: string[] = [];
  let ran = true;
  for (const one of work) {
    const { name } = one.job.tool;
    const seconds = mutationSeconds / work.length;
    try {
      const { mutants, finished } = await ring.cache.get(
        ["mutants", ring.identity(one.job), ring.base, ring.tree, seconds],
        () => mutate(ring, one, seconds),
      );
      const survivors = mutants.filter(({ survived }) => survived);
      remarks.push(...survivors.map(({ file, line, change }): Remark => ({
        rule: "mutant-survived",
        subject: change,
        file,
        line,
      })));
      notes.push(
        `${name} tried ${plural(mutants.length, "mutant")}, and ${survivors.length} survived` +
          (finished ? "" : `; then its ${seconds} s ran out (integrity.mutationSeconds)`),
      );
    } catch (error) {
      ran = false;
      notes.push(`${explain(error)}, or set integrity.mutation to false`);
    }
  }
  return judged("mutation", toFindings(draftsOf(remarks)), notes, ran);
}
