import assert from "node:assert/strict";
import type { Sandbox } from "../../src/testing/sandbox.ts";

/** One process to time, as a whole. */
export interface Subject {
  argv: string[];
  stdin?: string;
  /** Runs before each timing, and is not timed. */
  before?(round: number): unknown;
  /** What it must print, so that a quick failure is never taken for a quick success. */
  prints?: RegExp;
  /** The status that it must exit with. */
  status?: number;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export async function timed(step: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await step();
  return performance.now() - began;
}

let serial = 0;

/** The wall time of one run in ms. */
export async function timeOnce(box: Sandbox, subject: Subject): Promise<number> {
  const { argv, stdin, prints, status = 0 } = subject;
  await subject.before?.(++serial);
  return await timed(async () => {
    const { code, output } = await box.call(argv, stdin === undefined ? {} : { stdin });
    assert.equal(code, status, `${argv.join(" ")}\n${output}`);
    if (prints) assert.match(output, prints, `${argv.join(" ")} ${stdin}\n${output}`);
  });
}

/** Median wall times in ms. The subjects take turns, so that noise hits all of them alike. */
export async function race<Name extends string>(
  box: Sandbox,
  subjects: Record<Name, Subject>,
  rounds: number,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Subject>(subjects);
  const times = entries.map((): number[] => []);
  for (let round = -1; round < rounds; round++) {
    for (const [at, [, subject]] of entries.entries()) {
      const ms = await timeOnce(box, subject);
      if (round >= 0) times[at]?.push(ms);
    }
  }
  const medians = entries.map(([name], at) => [name, median(times[at] ?? [])]);
  return Object.fromEntries(medians);
}

const PEAK =
  "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True); " +
  "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";

/** The peak resident memory of one run, in MB. */
export async function peakMemory(box: Sandbox, python: string, { argv, stdin = "" }: Subject) {
  const { stdout } = await box.call([python, "-c", PEAK, ...argv], { stdin });
  return Number(stdout) / (Deno.build.os === "darwin" ? 2 ** 20 : 2 ** 10);
}

/** One measurement, and the most that it should be. */
export interface Row {
  what: string;
  value: number;
  unit?: string;
  goal?: number;
}
