import assert from "node:assert/strict";
import { statusPicture } from "./status-picture.ts";

const standing = {
  task: "t",
  status: "escalated",
  open: true,
  paused: "need\nan answer",
  inner: { state: "fail", blockers: 2, questions: 1 },
  outer: { state: "stale", verdict: "pass" },
  limits: {
    iterations: { used: 0, cap: 8 },
    steps: { used: 199, cap: 200 },
    tokens: { used: 5, cap: 0 },
    seconds: { used: 1, cap: 600 },
    repeats: { used: 4, cap: 3 },
  },
  next: "Go on.",
};

Deno.test("the picture shows both rings, and a bar that is full only at its cap", () => {
  assert.deepEqual(statusPicture(standing).split("\n"), [
    "t: escalated, paused, not converged",
    "  inner ring  ✕ 2 blockers, 1 open question",
    "  outer ring  ◌ stale: pass was for another tree",
    "  breakers    ░░░░░░░░░░ iterations 0/8",
    "              █████████░ steps 199/200",
    "              █░░░░░░░░░ seconds 1/600 s",
    "              ██████████ repeats 4/3",
    "  paused      need an answer",
    "Next: Go on.",
  ]);
});

Deno.test("an implicit task shows no review and no breakers, and is never called converged", () => {
  const inner = { state: "pass", questions: 0 };
  assert.equal(
    statusPicture({ ...standing, status: "inner_converged", implicit: true, paused: null, inner }),
    "t: gates only, not converged\n  inner ring  ● gates passed\nNext: Go on.",
  );
});
