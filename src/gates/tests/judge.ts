import { type Draft, gateResult, judged, notRun, toFindings } from "../../findings/finding.ts";
import type { GateResult } from "../../findings/schema.ts";
import { isGreen, type TestCase, type TestRun } from "./run.ts";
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

/** Judges a suite's run in the worktree. The base runs only if something is wrong. */
export async function judgeTests(suite: Suite): Promise<GateResult> {
  const { gate } = suite;
  const head = await suite.head();
  if (isGreen(head) && ran(head)) return gateResult(gate, []);
  if (head.cause === "missing") return notRun(gate, head.problem ?? "");

  const base = await suite.base();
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
  for (const { file, message } of head.errors) {
    const old = base.errors.some((error) => now(error.file) === file);
    drafts.push({ level: old ? "question" : "blocker", rule: "test-error", file, detail: message });
  }
  if (ran(head) || drafts.some(({ level }) => level === "blocker")) {
    return gateResult(gate, drafts, coverage);
  }
  if (ran(base)) {
    const detail = "Tests ran at the base, and now none do";
    return gateResult(gate, [{ level: "contestable", rule: "no-tests-ran", detail }]);
  }
  const [error] = head.errors;
  if (error) return notRun(gate, `no test loads, here or at the base: ${error.message}`);
  return gateResult(gate, [], [...coverage, "no tests ran"]);
}
