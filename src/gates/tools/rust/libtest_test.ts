import assert from "node:assert/strict";
import * as fc from "fast-check";
import { libtestRun } from "./libtest.ts";

const WORDS = { passed: "ok", failed: "FAILED", skipped: "ignored" };

function log(outcomes: string[], noise = "") {
  const count = (wanted: string) => outcomes.filter((outcome) => outcome === wanted).length;
  const failed = outcomes.flatMap((outcome, at) => outcome === "failed" ? `    m::t${at}\n` : []);
  return `\nrunning ${outcomes.length} tests\n` +
    outcomes.map((outcome, at) =>
      `test m::t${at} ... ${outcome === "skipped" ? "" : noise}${WORDS[outcome]}\n`
    ).join("") +
    (failed.length > 0 ? `\nfailures:\n\nfailures:\n${failed.join("")}` : "") +
    `\ntest result: ${failed.length > 0 ? "FAILED" : "ok"}. ${count("passed")} passed; ` +
    `${count("failed")} failed; ${count("skipped")} ignored; 0 measured; 0 filtered out\n`;
}

Deno.test("libtest's outcomes survive a child's output, and a log that is cut is unfinished", async () => {
  const outcomes = fc.array(fc.constantFrom(...Object.keys(WORDS)), { maxLength: 8 });
  await fc.assert(
    fc.property(
      outcomes,
      fc.constantFrom("", "hi", "ok\n", "a ... b\n"),
      fc.nat(),
      (wanted, noise, cut) => {
        const whole = log(wanted, noise);
        const run = libtestRun(whole);
        assert.deepEqual([run.finished, run.tests.map(({ outcome }) => outcome)], [true, wanted]);
        assert.equal(
          libtestRun(whole.slice(0, cut % whole.indexOf("test result"))).finished,
          false,
        );
      },
    ),
    { seed: 1 },
  );
});

Deno.test("totals that a test prints before it exits do not finish the run", () => {
  const forged =
    "running 2 tests\ntest a ... ok\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured\n";
  assert.equal(libtestRun(forged).finished, false);
});
