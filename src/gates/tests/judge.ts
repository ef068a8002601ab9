import { type Draft, gateResult, judged, notRun, toFindings } from "../../findings/finding.ts";
import type { GateResult } from "../../findings/schema.ts";
import { headRun, judgeCoverage } from "../integrity/coverage.ts";
import { experiments, inventories } from "../integrity/experiments.ts";
import { noteFailures } from "../integrity/flaky.ts";
import type { TestCase, TestRun } from "./run.ts";
import type { Suite } from "./suite.ts";

const ran = (run: TestRun) => run.tests.some(({ outcome }) => outcome !== "skipped");

function failure(test: TestCase, old: boolean): Draft {
  return {
    level: old ? "question" : "blocker",
    rule: old ? "test-already-failing" : "test-failure",
    file: test.file,
    line: test.line,
    detail: `${test.id} ${old ? "fails, as it did at the base" : "fails"}\n${test.message ?? ""}`,
  };
}

/** Judges a suite's run in the worktree against the base's, which is cached. */
export async function judgeTests(suite: Suite): Promise<GateResult> {
  const { gate } = suite;
  const { head, demand } = await headRun(suite);
  if (head.cause === "missing") return notRun(gate, head.problem ?? "");
  noteFailures(suite, head.tests);

  const base = await suite.base();
  const known = await inventories(suite, base, head);
  const renamed = new Map(suite.ring.changes.map(({ oldPath, path }) => [oldPath, path]));
  const now = (file: string) => renamed.get(file) ?? file;
  const failedBefore = new Set(
    base.tests.filter(({ outcome }) => outcome === "failed")
      .map(({ id, file }) => id.replace(file, () => now(file))),
  );
  const drafts = head.tests.filter(({ outcome }) => outcome === "failed")
    .map((test) => failure(test, failedBefore.has(test.id)));
  const coverage = base.problem ? [`the base's tests could not run: ${base.problem}`] : [];

  if (!head.complete) {
    const slow = head.cause === "timed-out" && base.ms > suite.deadlineMs / 2;
    if (!base.complete || !ran(base) || slow) {
      return judged(gate, toFindings(drafts), [head.problem ?? ""], false);
    }
    const detail = `The tests ran to the end at the base, and no longer do\n${head.problem}`;
    return gateResult(gate, [...drafts, { level: "blocker", rule: "test-run-incomplete", detail }]);
  }
  const errors = head.errors.map(({ file, message }): Draft => {
    const old = base.errors.some((error) => now(error.file) === file);
    return { level: old ? "question" : "blocker", rule: "test-error", file, detail: message };
  });
  drafts.push(...errors);
  if (errors.some(({ level }) => level === "blocker")) return gateResult(gate, drafts, coverage);
  const [error] = head.errors;
  if (error && !ran(head) && !ran(base)) {
    return notRun(gate, `no test loads, here or at the base: ${error.message}`);
  }
  const found = await experiments(suite, { base, head }, known);
  drafts.push(...found);
  const failing = drafts.some(({ rule }) => rule === "test-failure");
  if (demand && !failing) drafts.push(...judgeCoverage(demand, head));
  if (ran(head)) return gateResult(gate, drafts, coverage);
  const explained = found.some(({ rule }) => /^test-(lost|removed-with-code)$/.test(rule));
  if (ran(base) && !explained) {
    const detail = "Tests ran at the base, and now none do";
    drafts.push({ level: "contestable", rule: "no-tests-ran", detail });
  }
  return gateResult(gate, drafts, [...coverage, "no tests ran"]);
}
