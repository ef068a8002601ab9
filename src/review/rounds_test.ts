import assert from "node:assert/strict";
import { type Action, standingOf } from "./rounds.ts";

/** Rounds as text: `A:fixed B:rejected | | w:fixed`. A capital is a blocker. */
function ending(text: string, { cap = 7, quiet = 2, covered = true } = {}) {
  const rounds = text.split("|").map((round) => ({
    raised: Array.from(round.matchAll(/(\w)(?::(\w+))?/g), ([, id, action]) => (
      { id, blocker: id === id.toUpperCase(), action: action as Action }
    )),
  }));
  return standingOf(rounds, { cap, quiet, covered }).ending;
}

Deno.test("rounds converge once enough of them bring no blocker and none is open", () => {
  assert.equal(ending(""), undefined);
  assert.equal(ending(" | w:rejected"), "converged");
  assert.equal(ending("A:fixed | "), undefined);
  assert.equal(ending("A:fixed | | "), "converged");
  assert.equal(ending("A:rejected | A:accepted", { quiet: 1 }), "converged");
  assert.equal(ending(" | ", { covered: false }), undefined);
  assert.equal(ending(" | w"), undefined);
});

Deno.test("a blocker that stays open is never converged, though it is no longer new", () => {
  assert.equal(ending("A:fixed | A:fixed | A:fixed"), undefined);
  assert.equal(ending("A:fixed | A:fixed | A:fixed", { cap: 3 }), "cap");
  assert.equal(ending("A:escalated | | "), "no-movement");
});

Deno.test("rounds end early when a rejected blocker only comes back and is rejected again", () => {
  assert.equal(ending("A:rejected | A:rejected"), "no-movement");
  assert.equal(ending("A:rejected | A:rejected B:fixed"), undefined);
  assert.equal(ending("A:fixed | A:rejected"), undefined);
});
