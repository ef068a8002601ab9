import assert from "node:assert/strict";
import {
  bothRingsPass,
  configWith,
  rule,
  sample,
  statusOf,
  WORDS_GATE,
} from "../testing/sample.ts";
import { schemas } from "./schema.ts";

const refusal = async (box, why) => assert.match((await box.expect(1, "done")).stderr, why);

Deno.test("done names what is missing at each stage, and then writes a valid run record", async () => {
  using box = await sample();
  await refusal(box, /No task is open/);
  await box.expect(0, "start", "feat/login", "--goal", "Say two");
  await refusal(box, /gates have not run/);
  box.write({ "a.txt": "BAD\n" });
  await box.expect(1, "check");
  await rule(box, "pass");
  await refusal(box, /1 blocker/);
  box.write({ "a.txt": "two\n" });
  await box.expect(0, "check");
  await refusal(box, /last review was of another tree/);
  await rule(box, "rewrite", "--notes", "Name it better");
  await refusal(box, /rewrite.*Name it better/);
  assert.equal((await box.expect(1, "loop-state", "mark-converged")).json.refused, true);
  await box.expect(1, "loop-state", "set-status", "converged");
  await rule(box, "pass");

  const { run_record } = (await box.expect(0, "done", "--json")).json;
  const record = schemas["run-record"].parse(JSON.parse(box.read(run_record)));
  assert.deepEqual(record.steps, { inner: 2, outer: 3, total: 5 });
  assert.equal(record.evidence.inner.tree, record.evidence.outer.tree);
  assert.equal(record.dod_satisfied, true);
  assert.equal(record.l4_assessment.context_rot_defended, false, "no fresh reviewer took part");
  assert.equal((await statusOf(box)).converged, true);
  box.write({ "a.txt": "three\n" });
  assert.equal((await statusOf(box)).converged, false);
});

Deno.test("a change that git would overlook makes the evidence stale", async () => {
  using box = await sample({ "b.txt": "bee\n" });
  await bothRingsPass(box);
  const keepingTime = (file) => `cp -p ${file} ../was; echo six > ${file}; touch -r ../was ${file}`;
  for (
    const [hide, file] of [["true", "a.txt"], ["git update-index --assume-unchanged", "b.txt"], [
      "git update-index --skip-worktree",
      "b.txt",
    ]]
  ) {
    await box.sh(`${hide} ${file}; ${keepingTime(file)}`);
    await refusal(box, /tree changed/);
    await box.sh(`cp ../was ${file}`);
    assert.equal((await statusOf(box)).step, "done");
  }
});

Deno.test("a commit, an ignored file, a secrets file and a gate's leftovers keep it valid", async () => {
  const litter = {
    name: "litter",
    command: "date +%N > report.xml; mkdir -p .pytest_cache; : > .pytest_cache/x",
  };
  using box = await sample({
    ".gitignore": "*.log\n",
    "dualring.jsonc": configWith({ gates: { custom: [WORDS_GATE, litter] } }),
  });
  await bothRingsPass(box);
  box.write({ "run.log": "x", ".env": "TOKEN=1", "report.xml": "again" });
  await box.sh("git commit -qam work");
  await box.expect(0, "done");
});

Deno.test("after a stalemate, a defect or a hard stop, only a person lets the task go on", async () => {
  using box = await sample();
  await bothRingsPass(box);
  for (
    const halt of [["record-outer", "--verdict", "adversarial-stalemate"], [
      "record-outer",
      "--verdict",
      "blueprint-defect",
    ], ["mark-hard-terminated"]]
  ) {
    await box.expect(0, "loop-state", ...halt);
    await refusal(box, /A person runs/);
    await box.expect(1, "start", "other");
    await box.expect(0, "resume");
  }
  await box.expect(0, "abandon");
  assert.equal((await statusOf(box)).task, null);
  assert.equal(box.read("a.txt"), "two\n");
});

Deno.test("a verdict that was edited into the state does not converge a task", async () => {
  using box = await sample();
  await bothRingsPass(box);
  await rule(box, "rewrite");
  await box.sh(`sed -i 's/"rewrite"/"pass"/' .dualring/journal.jsonl.state`);
  await refusal(box, /rewrite/);
  await box.sh(
    `tail -1 .dualring/journal.jsonl | sed 's/"rewrite"/"pass"/' >> .dualring/journal.jsonl`,
  );
  await refusal(box, /not written by dualring/);
});

Deno.test("drift rolls an unattended task back to its start, and keeps the drifted tree", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--attended", "false");
  box.write({ "a.txt": "drifted\n", "new.txt": "x\n" });
  await box.expect(0, "check");
  assert.match((await rule(box, "intent-drift")).json.next, /Rolled back.*another path/);
  assert.equal(await box.sh("git status --porcelain"), "");
  const { snapshots } = (await box.expect(0, "snapshot", "list", "t", "--json")).json;
  await box.expect(0, "snapshot", "restore", snapshots.find((one) => one.kind === "drifted").id);
  assert.equal(box.read("a.txt"), "drifted\n");
});

Deno.test("with a person present, status offers the way back to the last tree that passed", async () => {
  using box = await sample();
  await bothRingsPass(box);
  box.write({ "a.txt": "drifted\n" });
  await rule(box, "visual-drift");
  assert.equal((await statusOf(box)).step, "fix");
  await rule(box, "intent-drift");
  assert.equal(box.read("a.txt"), "drifted\n");
  const [, id] = /snapshot restore (\w+)`, which changes a\.txt/.exec((await statusOf(box)).next);
  await box.expect(0, "snapshot", "restore", id);
  assert.equal(box.read("a.txt"), "two\n");
  assert.equal((await box.expect(0, "loop-state", "run-record")).json.rollbacks.length, 1);
});

Deno.test("a contested blocker is a question until it is ruled on, and a lint error is none", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--files", "a.txt");
  box.write({ "a.txt": "BAD\n", "stray.md": "x\n" });
  const found = (await box.expect(1, "check", "--json")).json.gates.flatMap((gate) =>
    gate.findings
  );
  const [stray, lint] = ["stray.md", "a.txt"].map((file) =>
    found.find((one) => one.file === file).id
  );
  await box.expect(1, "contest", lint, "--why", "I like it");
  await box.expect(2, "contest", "nothing", "--why", "x");
  await box.expect(0, "contest", stray, "--why", "The goal needs it");
  await box.expect(0, "waive", lint, "--why", "A quotation");
  assert.deepEqual((await statusOf(box)).inner, { state: "pass", blockers: 0, questions: 1 });
  await rule(box, "pass");
  const { questions, waivers } = (await box.expect(0, "done", "--json")).json;
  assert.equal(questions[0].finding.contested, "The goal needs it");
  assert.equal(waivers[0].why, "A quotation");
});

Deno.test("check --base takes the base's rules, and only commit trailers excuse a finding", async () => {
  using box = await sample();
  await box.sh("git switch -qc work");
  await box.commit({ "a.txt": "BAD\n", "dualring.jsonc": "{}\n" });
  await box.sh(
    "git switch -q main; echo BADder > upstream.txt; git add -A; git commit -qm up; git switch -q work",
  );
  const check = async (code) =>
    (await box.expect(code, "check", "--base", "main", "--json")).json.gates.flatMap((gate) =>
      gate.findings
    );
  const [config, lint] = await check(1);
  assert.deepEqual([config.rule, lint.file], ["config-changed", "a.txt"]);
  await box.commit(
    {},
    `Excuse\n\nDualring-Contest: ${config.id} Asked for\nDualring-Contest: ${lint.id} No`,
  );
  await check(1);
  await box.commit({}, `Excuse\n\nDualring-Waive: ${lint.id} A quotation`);
  assert.deepEqual((await check(0)).map((one) => one.contested ?? one.waived), [
    "Asked for",
    "A quotation",
  ]);
  await box.expect(2, "check", "--base", "mian");
});
