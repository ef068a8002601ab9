import assert from "node:assert/strict";
import { runSummary } from "./run-outline.ts";

const finished = {
  ...{ run: "r", state: "FINISHED", updated: "2030-01-02T03:04:05Z", spent: {} },
  ...{ issues: [{ phase: "MERGED" }], stages: [], questions: [], closing_faults: [] },
};

Deno.test("a run is plainly finished only if nothing was red, dropped or skipped", () => {
  const headline = (changes) => runSummary({ ...finished, ...changes }).headline;
  const skipping = (name) => ({ stages: [{ name, state: "skipped" }] });
  assert.equal(headline(skipping("spec")), "Finished");
  assert.equal(headline(skipping("final-review")), "Finished with gaps");
  assert.equal(headline({ issues: [{ phase: "DROPPED" }] }), "Finished with gaps");
  assert.equal(headline({ closing_faults: ["a check is red"] }), "Finished, not verified");
  assert.equal(headline({ state: "ACTIVE" }), "Not finished");
  assert.equal(headline({ state: "ACTIVE", stopped: "docs/STOP exists" }), "Stopped, not finished");
});
