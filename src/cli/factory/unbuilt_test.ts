import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { issueText, ScriptedRun } from "../../testing/factory.ts";
import { eventually, item, lives } from "../../testing/workbench.ts";
import { Sandbox } from "../../testing/sandbox.ts";

Deno.test("the red tests of unbuilt issues hide no regression from a suite's gate, and block no honest job", async () => {
  const suite = { name: "suite", command: "for t in tests/*.sh; do sh $t || exit 1; done" };
  using run = await ScriptedRun.start({
    gates: { custom: [suite] },
    files: { "old": "ok\n", "tests/z_test.sh": "grep -q ok old\n" },
    scripts: { "a-01": "put src/a a; put old bad", "b": "report 'STATUS: BLOCKED (later)'" },
  });
  for (const [slug, blocker] of [["a", "none"], ["b", "a"]]) {
    run.box.write({
      [`docs/runs/r/issues/${slug}.md`]: issueText(slug, blocker, `src/${slug}, old`),
      [`docs/runs/r/checks/${slug}.md`]: item(`sh tests/${slug}_test.sh`),
      [`docs/runs/r/tests/tests/${slug}_test.sh`]: `test -e src/${slug}\n`,
    });
  }
  await run.advance(2, /FAILED a\n.*without unbuilt issues' tests: suite/);
  await run.rule("a", "retry");
  await run.advance(21, /BLOCKED b/);
  assert.equal(await run.show("old"), "ok");
});

Deno.test("the dependents of a dropped issue wait for its replacement", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none", b: "a" },
    scripts: { a: "exit 1", b: "test -e src/a2; report 'STATUS: BLOCKED (a2 is here)'" },
  });
  await run.advance(2, /FAILED a/);
  await run.rule("a", "drop");
  run.draft("a2");
  const draft = (name: string) => ({
    "docs/runs/r/issues/a2.md": `${issueText("a2")}REPLACES: ${name}\nReplaces: the old way\n`,
  });
  run.box.write(draft("z"));
  await run.advance(24, /a2 replaces z, which was never filed/);
  run.box.write(draft("a"));
  await run.advance(21, /BLOCKED b\n {2}BLOCKED: a2 is here/);
  assert.ok(!exists(run.agentFile("b-02.prompt")));
});

Deno.test("a daemon that a check leaves serves its later items, and ends with the grade", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  const start = "set -m; sleep 60 >&- 2>&- & echo $! > pid";
  using box = await Sandbox.repo({ "c.md": item(start) + item("kill -0 $(cat pid)") });
  await box.expect(0, "factory", "grade", "c.md");
  await eventually(async () => !await lives(box, box.read("pid").trim()));
});
