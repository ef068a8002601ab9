import assert from "node:assert/strict";
import { schemas } from "../../report/schema.ts";
import { ScriptedRun } from "../../testing/factory.ts";
import { changedTask } from "../../testing/reviewed.ts";
import { blocker, StandIn } from "../../testing/reviewer.ts";
import { bothRingsPass, configWith, prompted, sample } from "../../testing/sample.ts";

const text = async (box, ...args) => (await box.expect(0, "report", ...args)).stdout;
const data = async (box, ...args) =>
  schemas.report.parse((await box.expect(0, "report", "--json", ...args)).json).task;

Deno.test("a report tells a task's blockers, waivers, rulings and verdicts in each format", async () => {
  using box = await sample();
  new StandIn(box, { verdict: "rewrite", findings: [blocker("<b>leaks</b> @all")] }, {});
  await (await prompted(box)).write("a.txt", "BADgone\nBADkept\n");
  await box.expect(0, "start", "feat/login", "--goal", "Say two");
  box.write({ "a.txt": "BADkept\n", "dualring.jsonc": configWith({ limits: { steps: 99 } }) });
  await box.expect(1, "check");
  const open = await data(box);
  assert.deepEqual([open.converged, open.inner.state, open.blocker_count], [false, "fail", 2]);
  for (const { id, contestable } of open.blockers) {
    await box.expect(0, contestable ? "contest" : "waive", id, "--why", "It was asked for");
  }
  await box.expect(1, "review");
  box.write({ "b.txt": "new\n" });
  await box.expect(0, "review");
  await box.expect(0, "done");

  const done = await data(box);
  assert.deepEqual(done.fixed.map(({ detail }) => detail), ["BADgone is not allowed"]);
  assert.deepEqual(done.changes.map(({ path }) => path), ["a.txt", "b.txt", "dualring.jsonc"]);
  assert.equal(done.gates.find(({ gate }) => gate.includes("words"))?.outcome, "pass");
  const printed = await text(box);
  for (
    const line of [
      /^● Converged: feat\/login\n.*\n {2}A person waived 1 finding/,
      /accepted {2}dualring.jsonc.*\n.*Contested: It was asked for\n.*Ruling: scripted/,
      /waived {2}a.txt:1 .*BADkept.*\n.*Why: It was asked for/,
      /pass {2}By a fresh reviewer[^]*rewrite {2}By[^]*<b>leaks<\/b> @all/,
      /An edit was flagged[^]*Started feat\/login[^]*Converged\n\nWritten/,
    ]
  ) assert.match(printed, line);
  assert.match(await text(box, "--markdown"), /^## ✅ Converged[^]*`<b>leaks<\/b>` `@all`/);
  assert.match(await text(box, "--html"), /^<!doctype html>[^]*&#60;b&#62;leaks/);
});

Deno.test("a report says when evidence is stale, and finds an earlier task by its name", async () => {
  using box = await sample();
  assert.match((await box.expect(1, "report")).stderr, /no task yet/);
  await bothRingsPass(box);
  await box.expect(0, "done");
  const commit = await box.commit();
  await box.expect(0, "report", "--html", "--out", ".dualring/page.html");
  const fresh = await data(box);
  assert.deepEqual([fresh.converged, fresh.stale, fresh.commit], [true, false, commit]);

  await box.expect(0, "report", "--out", ".dualring/page.html");
  assert.match((await box.expect(1, "report", "--out", "a.txt")).stderr, /is not a report/);
  const saved = await box.expect(0, "report", "--markdown", "--out", "pr.md");
  assert.match(saved.stderr, /pr.md is now part of the tree/);
  assert.match(box.read("pr.md"), /A person gave the verdict/);
  await box.expect(0, "start", "later", "--goal", "More");
  await box.expect(0, "abandon");
  assert.match(await text(box), /^✕ Not converged: later\n {2}It was closed without converging/);
  assert.match(await text(box, "t"), /^▲ Converged earlier; stale now[^]*Changed since: pr.md/);
  const earlier = await data(box, "t");
  assert.deepEqual([earlier.converged, earlier.timeline.at(-1).text], [false, "Converged"]);
  assert.match(await text(box, "--list"), /later\n.*converged +t\n$/);
  assert.match((await box.expect(2, "report", "x")).stderr, /It has: later, t/);
});

Deno.test("a journal of 100,000 events gives a short report, and a forged pass in it is named", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--goal", "Say two");
  const at = new Date().toISOString();
  const { tree, record } = await data(box);
  const evidence = { tree, base: record.evidence.base, seal: "0", outcome: "pass", questions: [] };
  const events = [
    ...Array.from({ length: 100_000 }, (_, n) => ({ type: "pause", why: `stop ${n}`, tree })),
    { type: "check", evidence: { ...evidence, blockers: 0 }, faults: [], blockers: [], asked: [] },
    { type: "converged" },
  ];
  const lines = events.map((event) => `${JSON.stringify({ at, ...event })}\n`).join("");
  Deno.writeTextFileSync(box.path(".dualring/journal.jsonl"), lines, { append: true });
  const printed = await text(box);
  assert.match(printed, /^✕ Not converged[^]*not written by dualring/);
  assert.match(printed, /Timeline \(100003\)\n.*Started t\n.*99963 more[^]*stop 99999/);
  assert.ok(printed.length < 4000);
});

Deno.test("a factory run is reported by itself, and on the page of a task", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none", b: "a" },
    scripts: { a: "report 'PHASE 0: CLEAR' 'STATUS: BLOCKED (which <i>key</i>?)'" },
  });
  const { box } = run;
  await run.advance(21, /BLOCKED a/);
  assert.match(
    await text(box),
    /^▲ Waiting for a ruling: r\n.*merged 0 of 2[^]*blocked {2}#2 {2}Build a[^]*queued {2}#3/,
  );
  await box.expect(0, "start", "t", "--goal", "Something else");
  assert.match(await text(box, "--html"), /<h1>t<[^]*Run r: issues[^]*which &#60;i&#62;key/);
  assert.doesNotMatch(await text(box, "--markdown"), /Run r/);
  const { task, runs } = schemas.report.parse(JSON.parse(await text(box, "--run", "r", "--json")));
  assert.deepEqual([task, runs.map((one) => one.run)], [null, ["r"]]);
  await box.expect(2, "report", "--run", "other");
});

Deno.test("a pass that no tool examined says so at the top", async () => {
  using box = await changedTask();
  await box.expect(0, "check");
  const [top] = (await text(box)).split("\n\n");
  assert.match(top, /Coverage: no tool or test examined this change/);
});
