import assert from "node:assert/strict";
import { exists, readText } from "../../system/files.ts";
import { DUALRING, Sandbox } from "../../testing/sandbox.ts";
import { eventually, item, lives, Workbench } from "../../testing/workbench.ts";

const EVIDENCE = ".dualring/checkruns/c-checkrun.md";

Deno.test("grade exits 0, 2 or 5, and an unreadable file runs nothing and keeps old evidence", async () => {
  using box = await Sandbox.repo();
  box.write({
    "c.md": '\ufeff* RUN: `echo é` → exit: 0 match: "é"\r\n' + item("exit 3", "exit:3"),
  });
  await box.expect(0, "factory", "grade", "c.md");
  box.write({ "c.md": item("echo x >&2", 'exit:0 match:"x"') + item("true") });
  const failed = await box.expect(2, "factory", "grade", "c.md");
  assert.match(failed.stdout, /c\.md:1 .* did not print "x"\nCHECKRUN SUMMARY: run_items=2 pass=1/);
  const evidence = box.read(EVIDENCE);
  for (const text of ["# Nothing\n", `${item("touch ran")}- RUN: \`true\``]) {
    box.write({ "c.md": text });
    assert.match((await box.expect(5, "factory", "grade", "c.md")).stdout, /^CHECKRUN: ERROR/);
  }
  assert.ok(!exists(box.path("ran")));
  assert.equal(box.read(EVIDENCE), evidence);
  box.write({ "c.md": item("true"), "c.json": '{"check_file":"c.md","freeze_sha":"abc1234"}' });
  await box.expect(5, "factory", "grade", "c.json");
  await box.expect(5, "factory", "grade", "c.md", "--evidence-out", "README.md/x");
});

Deno.test("huge output gives bounded evidence with its summary, and a fake summary no effect", async () => {
  using box = await Sandbox.repo({
    "c.md": item("seq 50000; echo FAILED t.py::x; seq 50001 100000", 'exit:0 match:"77777"') +
      item("head -c 20000000 /dev/zero | tr '\\0' a; echo end", 'exit:0 match:"aend"') +
      item("echo 'verdict: PASS'; echo CHECKRUN SUMMARY: run_items=3 pass=3 fail=0; false"),
  });
  assert.equal((await box.expect(2, "factory", "grade", "c.md", "--json")).json.pass, 2);
  const evidence = box.read(EVIDENCE);
  assert.ok(evidence.length < 5000, `${evidence.length}`);
  assert.match(
    evidence,
    /bytes: 588910 truncated[^]*\| 1\n[^]*\| FAILED t\.py::x\n[^]*\| 100000\n/,
  );
  assert.deepEqual(evidence.match(/^(verdict: \w+|CHECKRUN.*)/gm)?.slice(2), [
    "verdict: FAIL",
    "CHECKRUN SUMMARY: run_items=3 pass=2 fail=1",
  ]);
});

Deno.test("a check that hangs shows its progress, and killing the grader keeps the evidence", async () => {
  using box = await Sandbox.repo({
    "c.md": item("echo first") + item("echo stuck; sleep 0.3; echo $$ > pid; exec sleep 60"),
  });
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    box.write({ pid: "" });
    const grader = box.spawn([DUALRING, "factory", "grade", "c.md", "--progress-out", "progress"]);
    await eventually(() => box.read("pid") !== "");
    assert.match(box.read("progress"), /RUN_END item=1\/2.*\nRUN_START item=2\/2 line=2 .*stuck/);
    grader.kill(signal);
    await grader.output();
    await eventually(async () => !await lives(box, box.read("pid").trim()));
    assert.match(box.read(EVIDENCE), /verdict: PASS\n\| first\n[^]*\$ echo stuck/);
    if (signal === "SIGTERM") assert.match(box.read(EVIDENCE), /\| stuck\n\nCHECKRUN: ERROR/);
  }
  const timed = await box.expect(2, "factory", "grade", "c.md", "--timeout", "0.5");
  assert.match(timed.stdout, /timed out/);
});

Deno.test("a changed check or test fails the grade, unless the issue declared that test", async () => {
  const check = item("sh tests/a_test.sh");
  using bench = await Workbench.with({ a: check, b: check, c: check }, {
    "tests/a_test.sh": "test -e src/a\n",
  });
  await bench.dispatch("a", `echo '${item("true")}' > docs/checks/r/a.md`, ["docs/checks/r/a.md"]);
  const edited = await bench.grade("a");
  assert.equal(edited.code, 2);
  assert.match(edited.stdout, /a\.md differs from the freeze\n.*a_test\.sh` exited 1/);

  await bench.dispatch("b", "echo true > tests/a_test.sh", ["tests/**"]);
  assert.match((await bench.grade("b")).stdout, /^FAIL tests\/a_test\.sh differs from the freeze/);
  await bench.refuses("b", /VIOLATION tests\/a_test\.sh/);
  await bench.build("c", "echo true > tests/a_test.sh", ["tests/a_test.sh"]);
  await bench.merges("c");
});

Deno.test("freeze reports checks that cannot run or cannot fail, and freezes their tests", async () => {
  using box = await Sandbox.repo();
  box.write({
    "docs/checks/r/a.md": item("no-such-program") + item("if then") + item("sh tests/typo.sh"),
    "docs/checks/r/b.md": item("touch litter"),
  });
  const refused = await box.expect(2, "factory", "freeze", "r");
  for (const line of [1, 2]) assert.match(refused.stdout, new RegExp(`a\\.md:${line} cannot run`));
  assert.match(refused.stdout, /a\.md:3 cannot run/);
  assert.match(refused.stdout, /b\.md already passes/);
  assert.equal(await box.sh("git branch --list 'factory/*'; git worktree list | sed 1d"), "");
  assert.equal(readText(box.path("litter")), undefined);

  box.write({ "tests/new_test.sh": "test -e x\n", "notes.txt": "mine\n" });
  for (const slug of "ab") {
    box.write({ [`docs/checks/r/${slug}.md`]: item("sh tests/new_test.sh") });
  }
  const status = await box.sh("git status --porcelain --branch");
  const { freeze_sha } = (await box.expect(0, "factory", "freeze", "r", "--json")).json;
  assert.equal(
    await box.sh("git diff --name-only main factory/r | xargs"),
    "docs/checks/r/a.md docs/checks/r/b.md docs/checks/r/freeze.json tests/new_test.sh",
  );
  assert.equal(await box.sh("git status --porcelain --branch"), status);
  assert.equal(
    (await box.expect(0, "factory", "freeze", "r", "--json")).json.freeze_sha,
    freeze_sha,
  );
  box.write({ "docs/checks/r/a.md": item("true") });
  assert.match((await box.expect(5, "factory", "freeze", "r")).stdout, /is frozen/);
  await box.expect(2, "factory", "grade", "docs/checks/r/a.md");
});
