import assert from "node:assert/strict";
import * as fc from "fast-check";
import { breakerOf } from "./breakers.ts";
import { apply, initialState } from "./state.ts";

const LIMITS = { iterations: 8, repeats: 3, steps: 200, seconds: 0, tokens: 0, cost: 0 };

/** The task after some events, each given with the second at which it happens. */
function taskAfter(limits, events) {
  const state = initialState();
  const charter = { id: "t", implicit: false, files: [], limits: { ...LIMITS, ...limits } };
  for (const { second = 0, ...event } of [{ type: "init", charter, from: {} }, ...events]) {
    apply(state, { ...event, at: new Date(second * 1000).toISOString() });
  }
  return state.task;
}

const times = (count, event) => Array.from({ length: count }, () => event);
const FAULT = { type: "gate-fail", via: "report", faults: ["f"] };

Deno.test("breakers fire in the order terminate, escalate, suspend, degrade", async () => {
  const counts = fc.record({ steps: fc.nat(12), repeats: fc.nat(4), tokens: fc.nat(110) });
  await fc.assert(
    fc.property(counts, ({ steps, repeats, tokens }) => {
      const task = taskAfter({ steps: 12, tokens: 100 }, [
        ...times(steps, { type: "iteration" }),
        ...times(repeats, FAULT),
        { type: "budget", usage: { tokens } },
      ]);
      const expected = [
        [steps >= 12 || tokens >= 100, "hard-terminate"],
        [repeats >= 3, "escalate"],
        [steps >= 8 && tokens >= 80, "suspend"],
        [steps >= 8, "degrade"],
        [true, "ok"],
      ].find(([applies]) => applies)[1];
      assert.equal(breakerOf(task).action, expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a fault that many edits show counts once in an iteration", () => {
  assert.equal(taskAfter({}, times(9, { ...FAULT, via: "edit" })).faults[0].count, 1);
});

Deno.test("the clock leaves out long silences and the time between turns", () => {
  const task = taskAfter({ seconds: 100 }, [
    { type: "tick", second: 40 },
    { type: "tick", second: 4000 },
    { type: "stop", session: "s", answer: "allowed", second: 4010 },
    { type: "turn", session: "s", prompted: true, second: 4200 },
    { type: "tick", second: 4249 },
  ]);
  assert.equal(task.used.seconds, 99);
  assert.equal(breakerOf(task).action, "ok");
  task.used.seconds++;
  assert.equal(breakerOf(task).action, "hard-terminate");
});
