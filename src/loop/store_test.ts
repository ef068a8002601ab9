import assert from "node:assert/strict";
import { bothRingsPass, prompted, sample, statusOf } from "../testing/sample.ts";
import { Sandbox } from "../testing/sandbox.ts";

const verb = async (box, ...args) => (await box.expect(0, "loop-state", ...args)).json;

Deno.test("64 commands at once are all counted, and a torn last line is not", async () => {
  using box = await sample();
  await box.expect(0, "start", "t");
  await Promise.all(Array.from({ length: 64 }, () => verb(box, "bump-iteration")));
  await box.sh(`printf '{"at":"2027-01-01T00:00:00Z","type":"itera' >> .dualring/journal.jsonl`);
  assert.equal((await verb(box, "bump-iteration")).iteration, 65);
  assert.equal(
    (await verb(box, "get")).events.filter(({ type }) => type === "iteration").length,
    65,
  );
});

for (
  const damage of [
    "rm -rf .dualring",
    "echo junk > .dualring/journal.jsonl",
    ": > .dualring/journal.jsonl",
  ]
) {
  Deno.test(`after \`${damage}\` the task keeps its counts and loses its evidence`, async () => {
    using box = await sample();
    box.write({ "uncommitted.txt": "BAD, from before\n" });
    await bothRingsPass(box);
    await box.sh(damage);
    assert.match((await box.expect(1, "done")).stderr, /put back from its copy.*dualring abandon/);
    await box.expect(1, "start", "fresh");
    assert.equal((await statusOf(box)).limits.steps.used, 2);
    await box.expect(0, "check");
  });
}

Deno.test("a journal with no sound copy is set aside by a person, and a newer one is left alone", async () => {
  using box = new Sandbox();
  await box.expect(0, "start", "t");
  await box.sh("sed -i '2s/.*/junk/' .dualring/journal.jsonl");
  assert.match(
    (await box.expect(3, "status")).stderr,
    /journal.jsonl:2: .*damaged\n.*dualring abandon/,
  );
  await box.expect(0, "abandon");
  await box.expect(0, "start", "t");
  await box.sh(`sed -i '1s/.*/{"format":99}/' .dualring/journal.jsonl`);
  assert.match((await box.expect(3, "abandon")).stderr, /format 99.*\n.*upgrade/);
});

Deno.test("one fault three times escalates though its line moves; three faults do not", async () => {
  using box = await sample();
  await box.expect(0, "start", "t");
  const failWith = async (text) => {
    box.write({ "a.txt": text });
    await box.expect(1, "check");
    return (await statusOf(box)).status;
  };
  for (const text of ["BADa\n", "BADb\n", "BADc\n", "BADc\n", "\nBADc\n"]) {
    assert.equal(await failWith(text), "inner_running");
  }
  assert.equal(await failWith("\n\nBADc\n"), "escalated");
  assert.equal((await statusOf(box)).step, "review");
  assert.equal(await failWith("BADd\n"), "inner_running");
  await box.expect(0, "abandon");
  for (const _ of "123") assert.equal((await verb(box, "gate-fail", "a.txt:3:x")).action, "ok");
});

Deno.test("at the step cap the task ends by itself and edits are denied until a person resumes", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--step-cap", "2");
  const agent = await prompted(box);
  for (const text of ["1\n", "2\n"]) {
    await agent.write("a.txt", text);
    await box.expect(0, "check");
  }
  assert.equal((await statusOf(box)).status, "hard_terminated");
  assert.equal((await agent.write("a.txt", "3\n")).verdict, "deny");
  assert.equal((await agent.bash("echo 3 > a.txt")).verdict, "block");
  assert.match((await agent.stop()).person, /not converged.*steps at 2 of 2/);
  assert.equal((await verb(box, "run-record")).l4_assessment.terminal_cause, "step-capped");
  await box.expect(0, "resume");
  assert.ok((await agent.write("a.txt", "4\n")).silent);
});

Deno.test("bad flags and bad config change nothing and name the fix", async () => {
  using box = await sample();
  for (
    const args of [
      ["start"],
      ["start", "t", "--step-cap", "-1"],
      ["start", "t", "--nope"],
      ["start", "a\nb"],
      ["pause"],
      ["loop-state", "nope"],
      ["hook", "nope"],
    ]
  ) {
    assert.match((await box.expect(2, ...args)).stderr, /^dualring: .*\n(.*\n)* {2}fix: /);
  }
  await box.expect(1, "start", "t", "--blueprint", "missing.blueprint.md");
  box.write({
    "dualring.jsonc": '\ufeff{\r\n  // a comment\r\n  "limits": { "steps": "many" },\r\n}\r\n',
  });
  assert.match((await box.expect(2, "start", "t")).stderr, /dualring.jsonc:3: limits.steps/);
  assert.equal((await statusOf(box)).task, null);
});

Deno.test("a blueprint version is recorded for a task that has no blueprint file", async () => {
  using box = await sample();
  const version = async (verb) => (await box.expect(0, "loop-state", verb)).json.blueprint_version;
  await box.expect(0, "loop-state", "init", "--blueprint-version", "v3");
  assert.equal(await version("get"), "v3");
  await box.expect(0, "loop-state", "set-blueprint-version", "v4");
  assert.equal(await version("run-record"), "v4");
});
