import type { Mapped } from "../../anchors/mapping.ts";
import { type Draft, judged, toFindings } from "../../findings/finding.ts";
import type { GateResult } from "../../findings/schema.ts";
import { oneLine } from "../../system/text.ts";
import { runnerJob, type SuitePlan } from "../plan.ts";
import type { Ring } from "../ring.ts";
import type { TestCase, TestRun } from "../tests/run.ts";
import { Suite } from "../tests/suite.ts";
import { blueprintsOf, type InForce } from "./blueprints.ts";
import { headRun } from "./coverage.ts";
import { passed } from "./inventory.ts";
import { testsNamed } from "./mapped.ts";
import { draftsOf } from "./remarks.ts";

/** The suites that the change does not reach. A mapped test may stand in one of them. */
function otherSuites(ring: Ring): SuitePlan[] {
  const planned = new Set(ring.plan.suites.flatMap(({ projects }) => projects));
  return ring.projects.all.filter((project) => !planned.has(project)).flatMap((project) => {
    const { language, sources } = project;
    const job = runnerJob(project, ring.head, ring.config);
    const tested = language.inlineTests || sources.some((path) => language.tests?.test(path));
    return job && (tested || job.adoption.hasTests) ? { job, projects: [project] } : [];
  });
}

/** Runs as many suites as it takes to find every mapped test. The planned ones have run already. */
async function runsFor(ring: Ring, pairs: readonly Mapped[]): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  for (const plan of [...ring.plan.suites, ...otherSuites(ring)]) {
    const tests = runs.flatMap((run) => run.tests);
    if (pairs.every(({ test }) => testsNamed(test, tests).length > 0)) break;
    runs.push((await headRun(new Suite(ring, plan))).head);
  }
  return runs;
}

function unproved(path: string, { criterion, test, line }: Mapped, found: TestCase[]): Draft[] {
  const bad = found.find((one) => !passed(one));
  if (found.length > 0 && !bad) return [];
  const state = {
    failed: "fails",
    skipped: "is skipped",
    "expected-failure": "is expected to fail",
  };
  const how = bad && bad.outcome !== "passed" ? state[bad.outcome] : "did not run";
  return [{
    level: "blocker",
    rule: bad ? "mapped-test-not-passing" : "mapped-test-missing",
    file: bad?.file || path,
    line: bad ? bad.line : line,
    detail: `${criterion} is mapped to ${oneLine(test)}, which ${how}\n${bad?.message ?? ""}`
      .trim(),
    suggestion: bad ? "Make it run and pass" : "Write the test, or put it back under that name",
  }];
}

function unmapped({ path, blueprint: { criteria, mapping } }: InForce): Draft[] {
  const open = criteria.filter(({ id }) => !mapping.some(({ criterion }) => criterion === id));
  return open.length === 0 ? [] : [{
    level: "question",
    rule: "criterion-without-test",
    file: path,
    line: open[0]?.line,
    detail: `No test is mapped to ${open.map(({ id }) => id).join(", ")}`,
    suggestion: `dualring blueprint map ${open[0]?.id} <test>`,
  }];
}

/** Each mapped test runs, passes and is as it was mapped; each criterion has one. */
export async function judgeMapping(ring: Ring): Promise<GateResult | undefined> {
  const blueprints = await blueprintsOf(ring);
  if (blueprints.length === 0) return undefined;
  const runs = await runsFor(ring, blueprints.flatMap(({ blueprint }) => blueprint.mapping));
  const tests = runs.flatMap((run) => run.tests);
  // A script that reports no names cannot show that a test is missing.
  const blind = runs.find((run) => !run.complete || run.runner === "npm-test");
  const { changedSinceMapped } = await import("./mapped-since.ts");
  const drafts: Draft[] = [];
  const unknown: string[] = [];
  for (const inForce of blueprints) {
    const { path, blueprint } = inForce;
    const mapped = blueprint.mapping.map((pair) => ({ pair, tests: testsNamed(pair.test, tests) }));
    for (const { pair, tests } of mapped) {
      if (tests.length > 0 || (runs.length > 0 && !blind)) {
        drafts.push(...unproved(path, pair, tests));
      } else unknown.push(`${pair.criterion} -> ${oneLine(pair.test)}`);
    }
    drafts.push(...draftsOf(await changedSinceMapped(ring, path, mapped)), ...unmapped(inForce));
  }
  if (unknown.length === 0) return judged("mapping", toFindings(drafts));
  const detail = `No runner here names its tests, so these are not checked: ${unknown.join(", ")}`;
  if (blind?.problem) return judged("mapping", toFindings(drafts), [blind.problem], false);
  const file = blueprints[0]?.path;
  drafts.push({ level: "question", rule: "mapped-test-unchecked", file, detail });
  return judged("mapping", toFindings(drafts));
}
