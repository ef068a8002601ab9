import assert from "node:assert/strict";
import { viewOf } from "../../factory/run/view.ts";
import { findRepo } from "../../git/repo.ts";
import { exists } from "../../system/files.ts";
import { ScriptedRun, SPEC } from "../../testing/factory.ts";
import { DUALRING } from "../../testing/sandbox.ts";
import { eventually, item, killingGit, lives, untilExists } from "../../testing/workbench.ts";

Deno.test("a missing artifact is fetched, then nudged for, then left to a fresh agent, and never written", async () => {
  using run = await ScriptedRun.start({
    scripts: { "_spec": "pwd >> $here/places", "_spec-04": `echo '${SPEC}'`, "_harden": ":" },
  });
  await run.advance(2, /FAILED spec\n.*spec\.md is missing/);
  assert.match(run.box.read(run.agentFile("places")), /_spec-01\n.*_spec-01\n.*_spec-03\n$/);
  assert.match(run.promptOf("_spec-02"), /will not do yet\n\n.*spec\.md is missing/);
  assert.ok(!exists(run.box.path("docs/runs/r/spec.md")));
  await run.factory(1, "rule", "spec", "skip", "--why", "no");
  await run.rule("spec", "retry");
  await run.advance(0, /REACHED/, "--until", "harden");
  assert.equal(run.box.read("docs/runs/r/spec.md"), `${SPEC}\n`);
});

Deno.test("a final review that edits the code or gives no clear verdict is no review", async () => {
  const verdict = (text: string) => `put $out/review.md '${text}'`;
  using run = await ScriptedRun.start({
    issues: { a: "none" },
    scripts: {
      "_final-review-01": `echo x >> src/a; ${verdict("REVIEW: GREEN")}`,
      "_final-review-02": `git checkout src/a; ${verdict("REVIEW: GREEN\nREVIEW: FINDINGS n=1")}`,
      "_final-review-03": verdict("REVIEW: FINDINGS n=2"),
      "_integrate-01": "put $out/summary.md '## Summary'; echo x >> src/a",
      "_integrate-02": "git checkout src/a",
    },
  });
  await run.advance(2, /FAILED final-review\n.*findings need review-spec\.md/);
  assert.match(run.promptOf("_final-review-02"), /but src\/a changed/);
  assert.match(run.promptOf("_final-review-03"), /exactly one verdict/);
  await run.rule("final-review", "skip", "no budget");
  await run.advance(0, /FINISHED/);
  assert.match(run.promptOf("_integrate-02"), /VIOLATION src\/a/);
  assert.equal(await run.show("src/a"), "a");
  assert.match(
    run.box.read("docs/runs/r/digest.md"),
    /final-review was skipped by ruling: no budget/,
  );
});

Deno.test("drafts that cannot be frozen stop the run, and a red branch is never delivered", async () => {
  using run = await ScriptedRun.start({ issues: { a: "b", b: "a" } });
  await run.advance(24, /DRAFTS r\n.*a -> b -> a/);
  run.draft("a");
  run.box.write({ "docs/runs/r/checks/b.md": item("true") });
  await run.advance(24, /b\.md already passes[^]*--accept/);
  await run.factory(0, "freeze", "--accept", "b only moves code");
  await run.advance(0, /REACHED integrate/, "--until", "integrate");
  await run.byHand("git rm -q src/a");
  await run.advance(4, /changed src\/a with no audit/);
  await run.rule(await run.box.sh("git rev-parse factory/r"), "accept");
  await run.advance(2, /FAILED finish\n.*a\.md:1/);
  run.draft("c", "none", "src/");
  run.script({ c: "put src/a a; put src/c c" });
  await run.advance(0, /3 of 3 issues/);
});

Deno.test("a stall stops for a ruling and is never killed unasked; a dead job is respawned", async () => {
  using run = await ScriptedRun.prepare({ issues: { a: "none" } });
  run.script({
    "a-01": `echo '{"command":"make"}' | sed 'p;p;p'; sleep 60`,
    "a-02": "rm $DUALRING_REPORT; touch $here/asleep; sleep 60",
  });
  await run.start();
  const meta = (job: string) => JSON.parse(run.box.read(`.dualring/jobs/r/${job}/job.meta.json`));
  await run.advance(22, /STALL a\n {2}REPEAT a-01 command=make/);
  await run.rule("a", "wait", "it is meant");
  await run.advance(26, /WAITING/, "--for", "1");
  assert.match((await run.factory(0, "status")).stdout, /● #2 Build a {2}BUILDING a-01\n.*\$ make/);
  assert.ok(await lives(run.box, meta("a-01").child_pid));
  await run.rule("a", "retry", "do not run make");
  assert.ok(!await lives(run.box, meta("a-01").child_pid));

  const advancing = run.build();
  await eventually(() => exists(run.agentFile("asleep")));
  assert.match((await run.factory(5, "advance")).stdout, /Another advance/);
  Deno.kill(meta("a-02").wrapper_pid, "SIGKILL");
  await advancing;
  assert.equal((await run.view()).issues[0].attempts.length, 3);
});

Deno.test("slots are refilled, and issues that share a file never run together", async () => {
  using run = await ScriptedRun.prepare({
    issues: { a: "none", b: "none", c: "none" },
    factory: { slots: 2 },
  });
  run.draft("d", "none", "src/d, src/a");
  // `a` can only end after `c` has taken the slot that `b` frees.
  run.script({
    a: `${untilExists(run.agentFile("c-01.prompt"))}; test ! -e $here/d-01.prompt; put src/a a`,
    d: "mv src/a src/d; put src/a again",
  });
  await run.start();
  await run.build();
  assert.equal(await run.show("src/d"), "a");
});

Deno.test("the fast lane needs no checks, has a builder review, and stops at its ceiling", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none", b: "none", c: "none", d: "none" },
    flags: ["--fast"],
    scripts: { "b": "mkdir -p src; seq 500 > src/b", "closing-review": "put src/a fixed" },
  });
  await run.box.sh("rm -r docs/runs/r/checks");
  assert.match(
    (await run.factory(2, "freeze", "--dry-run")).stdout,
    /has 4 issues; use the full lane/,
  );
  await run.box.sh("rm docs/runs/r/issues/[cd].md");
  await run.advance(25, /would change 50\d lines; use the full lane/);
  await assert.rejects(run.show("src/b"));
  await run.factory(0, "resume", "--why", "generated lines");
  await run.advance(0, /3 of 3 issues/);
  assert.equal(await run.show("src/a"), "fixed");
  assert.match(
    await run.box.sh("git log factory/r"),
    /inner ring in place of a frozen check/,
  );
});

Deno.test("runs go side by side, and routing comes from the repository, then the user", async () => {
  using run = await ScriptedRun.prepare({
    issues: { a: "none" },
    scripts: { a: 'put src/a "$DUALRING_MODEL"' },
    factory: { builders: undefined, aliases: { "scripted/cheap": "scripted/ours" } },
  });
  const factory = { builders: "scripted/cheap", aliases: { "scripted/cheap": "scripted/mine" } };
  run.box.write({ "../home/.config/dualring/dualring.jsonc": JSON.stringify({ factory }) });
  await run.start();
  await run.factory(1, "start", "r", "--goal", "again");
  await run.factory(2, "start", "../x", "--goal", "x");
  await run.factory(2, "start", "x", "--goal", "x", "--builders", "nobody/best");
  await run.factory(0, "start", "s", "--goal", "Another");
  await run.box.sh("cp -r docs/runs/r/issues docs/runs/r/checks docs/runs/s/");
  assert.equal((await run.factory(0, "status")).stdout, "RUN r #1 ACTIVE\nRUN s #1 ACTIVE\n");
  await run.advance(5, /Several runs/);
  await Promise.all([..."rs"].map((name) => run.advance(0, /FINISHED/, name)));
  assert.equal(await run.box.sh("git show factory/r:src/a factory/s:src/a"), "ours\nours");
});

Deno.test("advance can be killed at any point and run again, and builds each issue once", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none", b: "a" },
    scripts: {
      _builder: "echo $name >> $here/built; put src/$name $name",
      _integrate: "put $out/summary.md '## Summary'; echo x >> README.md",
    },
  });
  const git = await killingGit(run.box);
  const progress = () => {
    const { stages, issues } = viewOf(findRepo(run.box.root), "r");
    return JSON.stringify([stages, issues.map(({ job, merge }) => [job, merge])]);
  };
  let [kills, step, before] = [0, 3, ""];
  for (;; kills++) {
    assert.ok(kills < 300, "it makes no progress");
    git.reset();
    const result = await run.box.call([DUALRING, "factory", "advance"], {
      env: { KILL_AT: `${step}` },
    });
    if (result.code === 0) break;
    assert.equal(result.code, 137, result.output);
    // Ever later in the same stretch of work, and from its start again once that is on record.
    const now = progress();
    [step, before] = [now === before ? step + 11 : 8 + kills % 11, now];
  }
  assert.ok(kills > 20, `${kills} kills`);
  assert.equal(run.box.read(run.agentFile("built")), "a\nb\n");
  assert.equal(await run.box.sh("git rev-list --count --merges factory/r"), "3");
  assert.equal(
    await run.box.sh("git ls-tree --name-only factory/r:docs/issues/r | xargs"),
    "001-r.md 002-a.md 003-b.md",
  );
  assert.equal(await run.box.sh("git worktree list | sed 1d; git branch --list 'job/*'"), "");
});

Deno.test("a merge conflict stops the run, and a fresh builder starts from the new head", async () => {
  using run = await ScriptedRun.prepare({ issues: { a: "none" } });
  run.script({ "a-01": `${untilExists(run.agentFile("go"))}; put src/a old` });
  await run.start();
  await run.advance(26, /WAITING/, "--for", "0");
  await run.byHand("mkdir src; echo theirs > src/a");
  await run.rule(await run.box.sh("git rev-parse factory/r"), "accept");
  run.script({ "go": "", "a-02": "echo ours >> src/a" });
  await run.advance(3, /CONFLICT a[^]*POSTFLIGHT: CONFLICT\n {2}src\/a/);
  await run.rule("a", "retry", "keep their line");
  await run.build();
  assert.equal(await run.show("src/a"), "theirs\nours");
});
