import assert from "node:assert/strict";
import { addRoute, UNUSED_URL } from "../../testing/reviewed.ts";
import { StandIn } from "../../testing/reviewer.ts";
import { Sandbox } from "../../testing/sandbox.ts";

const DEFECT = {
  defect_id: "D1",
  severity: "blocker",
  kind: "contradiction",
  location: "line 1",
  evidence: "It says both",
};
const CLEAN = { core_claims: ["It is quick"], core_claims_covered: [1] };

async function withPlan() {
  const box = await Sandbox.repo({ "plan.md": "Yes and no.\n", "spec.md": "The spec.\n" });
  addRoute(box, "other", UNUSED_URL);
  box.env.HETERO_DOC_PROFILE = "other";
  return box;
}

Deno.test("a document converges after its blocker is fixed and two rounds are quiet", async () => {
  using box = await withPlan();
  const reviewer = new StandIn(box, { ...CLEAN, findings: [DEFECT] });
  const first = await box.expect(1, "doc-review", "plan.md", "--authority", "spec.md", "--json");
  const [id] = first.json.unanswered;
  assert.deepEqual([first.json.core_claims, first.json.open_blockers], [["It is quick"], [id]]);

  reviewer.answers(CLEAN);
  assert.match((await box.expect(1, "doc-review", "plan.md")).stdout, /It says both[^]*dispose/);
  await box.expect(1, "doc-review", "dispose", "plan.md", id, "fixed");
  box.write({ "plan.md": "Yes.\n" });
  await box.expect(0, "doc-review", "dispose", "plan.md", id, "fixed");
  const { json } = await box.expect(0, "doc-review", "plan.md", "--json");
  assert.deepEqual(json.rounds.map((round) => round.blockers), [1, 0, 0]);
  assert.equal(reviewer.calls.length, 4);
  assert.match(reviewer.calls[0].prompt, /Yes\.\n[^]*The spec[^]*It is quick[^]*-> fixed/);
  assert.match((await box.expect(0, "progress", "status")).stdout, /converged, round 3 of 7/);

  box.write({ "plan.md": "No.\n" });
  assert.match((await box.expect(1, "doc-review", "record", "plan.md")).stdout, /changed since/);
  assert.match((await box.expect(0, "doc-review", "plan.md")).stdout, /converged after 4 rounds/);
});

Deno.test("a blocker that stays open for three rounds is not converged", async () => {
  using box = await withPlan();
  const round = {
    same_findings: [{ ...DEFECT, severity: "warning" }],
    hetero_findings: [DEFECT],
    dispositions: [{ defect_id: "D1", action: "fixed", note: "so I say" }],
  };
  const build = (code: number, ...rounds: object[]) => {
    box.write({ "run.json": JSON.stringify({ artifact: "plan.md", size_tier: "short", rounds }) });
    return box.expect(code, "doc-review", "build-record", "--input", "run.json");
  };
  const { json } = await build(0, round, round, round);
  assert.deepEqual([json.substantive_converged, json.stalemate], [false, true]);
  assert.deepEqual([json.open_blockers, json.rounds.map((one) => one.blockers)], [["D1"], [
    1,
    0,
    0,
  ]]);
  assert.match((await build(1, { ...round, dispositions: [] })).stderr, /no disposition for D1/);
});

Deno.test("a document's round with a broken leg does not count", async () => {
  using box = await withPlan();
  new StandIn(box).plays({ result: { result: "Reads well." } });
  await box.expect(3, "doc-review", "--artifact", "plan.md");
  await box.expect(1, "doc-review", "record", "plan.md");
});

Deno.test("progress append is strict, and progress status reads past a torn line", async () => {
  using box = new Sandbox();
  const append = (code: number, type: string, ...fields: string[]) =>
    box.expect(
      code,
      "progress",
      "append",
      "--file",
      "run/progress.jsonl",
      "--type",
      type,
      ...fields.flatMap((field) => ["--field", field]),
    );
  await append(0, "run-start", "artifact=plan.md", "tier=long", "cap=7");
  await append(0, "hetero-leg-end", "round=2", "provider=p", "outcome=ok", "findings=3");
  assert.match(
    (await append(2, "round-end", "round=x")).stderr,
    /round: .*new_blockers is missing/,
  );
  await append(2, "round-end", "round=1", "new_blockers=0", "colour=red");
  box.write({ "run/progress.jsonl": `${box.read("run/progress.jsonl")}{"ts": "20` });
  const { json } = await box.expect(0, "progress", "status", "run/progress.jsonl", "--json");
  await box.expect(0, "progress", "status", "run");
  await box.expect(2, "progress", "status", "nowhere");
  assert.deepEqual(
    [json.state, json.round, json.cap, json.totals.findings, json.unreadable],
    ["running", 2, 7, 3, 1],
  );
});

Deno.test("a new or changed authority, or a new claim, reopens a converged document", async () => {
  using box = await withPlan();
  const reviewer = new StandIn(box, CLEAN);
  await box.expect(0, "doc-review", "plan.md", "--tier", "short");
  reviewer.answers({ core_claims_covered: [1, 2] });
  await box.expect(0, "doc-review", "plan.md", "--authority", "spec.md");
  assert.match(reviewer.calls[0].prompt, /The spec/);
  await box.expect(0, "doc-review", "plan.md", "--claim", "It is safe");
  box.write({ "spec.md": "Another spec.\n" });
  assert.match((await box.expect(1, "doc-review", "record", "plan.md")).stdout, /changed since/);
});

Deno.test("later rounds ask the profiles that the last one named, but never a path", async () => {
  using box = await Sandbox.repo({ "plan.md": "Yes.\n", "mine.json": '{"_family": "x"}' });
  const reviewer = new StandIn(box, CLEAN);
  await box.expect(0, "doc-review", "plan.md", "--profile", "claude");
  const late = await box.expect(0, "doc-review", "plan.md", "--profile", "codex");
  assert.match(late.stdout, /codex was not asked/);
  box.write({ "plan.md": "No.\n" });
  await box.expect(0, "doc-review", "plan.md");
  assert.equal(reviewer.calls.length, 6);

  await box.expect(0, "doc-review", "plan.md", "--restart", "--profile", "mine.json");
  box.write({ "plan.md": "Maybe.\n" });
  assert.match((await box.expect(2, "doc-review", "plan.md")).stderr, /pass the path/);
});
