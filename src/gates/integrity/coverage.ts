import type { Draft } from "../../findings/finding.ts";
import { lines, someOf } from "../../system/text.ts";
import { inFolder } from "../site.ts";
import type { TestRun } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import { runsOf } from "./edits.ts";
import { COVERAGE_PY, type Floor, floorOf } from "./floors.ts";
import { type Written, writtenCode } from "./written.ts";

/** What a suite's run has to measure. */
export interface Demand {
  floor: Floor;
  files: Written[];
}

/** The files that coverage.py is told to leave out, as the base has it. */
async function omitted({ ring, job }: Suite): Promise<(path: string) => boolean> {
  const paths = COVERAGE_PY.map((name) => inFolder(job.dir, name));
  const texts = await Promise.all(
    paths.filter((path) => ring.head.has(path)).map((path) => ring.baseText(path)),
  );
  const listed = texts.join("\n").match(/^omit\s*=\s*(\[[^\]]*\]|.*(\n[ \t]+\S.*)*)/gm) ?? [];
  const globs = listed.flatMap((text) => text.slice(4).match(/[\w*./-]+/g) ?? [])
    .map((glob) => `**/${glob.replace(/^\*\//, "").replace(/\/\*$/, "/**")}`);
  return globs[0] ? (await import("../../system/globs.ts")).pathMatcher(globs) : () => false;
}

export async function coverageDemand(suite: Suite): Promise<Demand | undefined> {
  const floor = await floorOf(suite);
  if (!floor) return undefined;
  const left = suite.language.name === "Python" ? await omitted(suite) : () => false;
  const files = (await writtenCode(suite.ring))
    .filter(({ path }) => suite.covers(path) && suite.language.sources.test(path) && !left(path));
  return files.length > 0 ? { floor, files } : undefined;
}

/** The suite's one run in the worktree. It measures coverage only where a floor asks for that. */
export async function headRun(suite: Suite): Promise<{ head: TestRun; demand?: Demand }> {
  const demand = await coverageDemand(suite);
  if (!demand) return { head: await suite.head() };
  return { demand, head: await suite.head({ coverage: demand.files.map(({ path }) => path) }) };
}

const EXCUSED = /pragma:? *no *cover|^\s*if (\w+\.)?TYPE_CHECKING:|^if __name__ ==|^\s*\.\.\.$/i;

/** The lines that coverage.py would not count: an excused line and the block under it. */
function excusedLines({ code }: Written): Set<number> {
  const excused = new Set<number>();
  let depth = Infinity;
  for (const [at, row] of (code.dialect === "python" ? lines(code.text) : []).entries()) {
    const indent = row.search(/\S/);
    if (indent >= 0 && indent <= depth) depth = EXCUSED.test(row) ? indent : Infinity;
    if (depth < Infinity) excused.add(at + 1);
  }
  return excused;
}

/** A file that no test loaded is in no report. It has run nothing, unless it only declares. */
const unloaded = ({ code, lines }: Written) => ({
  covered: [],
  missed: code.tokens.some(({ text }) => /^(return|throw|fn|if)$/.test(text)) ? [...lines] : [],
});

/** Holds the changed lines against the floor. */
export function judgeCoverage({ floor, files }: Demand, run: TestRun): Draft[] {
  const { percent, source } = floor;
  if (!run.coverage) {
    return [{
      level: "question",
      rule: "coverage-not-measured",
      file: source,
      detail: `${source} asks for ${percent}% coverage, but ${run.runner} measured none`,
      suggestion: `Install the coverage tool that ${run.runner} uses`,
    }];
  }
  const counted = files.map((file) => {
    const { covered, missed } = run.coverage?.[file.path] ?? unloaded(file);
    const excused = excusedLines(file);
    const changed = (line: number) => file.lines.has(line) && !excused.has(line);
    return { path: file.path, hit: covered.filter(changed).length, missed: missed.filter(changed) };
  });
  const hit = counted.reduce((sum, file) => sum + file.hit, 0);
  const all = counted.reduce((sum, file) => sum + file.missed.length, hit);
  const short = counted.filter(({ missed }) => missed.length > 0);
  if (100 * hit >= percent * all) return [];
  const places = short.map(({ path, missed }) =>
    `${path}:${runsOf(missed).map(([a, b]) => a === b ? a : `${a}-${b}`).join(",")}`
  );
  return [{
    level: "contestable",
    rule: "coverage-below-floor",
    file: short[0]?.path,
    line: short[0]?.missed[0],
    detail: `Tests run ${hit} of ${all} changed lines (${Math.floor(100 * hit / all)}%), ` +
      `and ${source} asks for ${percent}%\nNot run: ${someOf(places, 10)}`,
    suggestion: "Add tests that run these lines",
  }];
}
