import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { issueText, ScriptedRun, SPEC } from "../../testing/factory.ts";
import { item, untilExists } from "../../testing/workbench.ts";

const draft = (folder: string, slug: string, blockedBy?: string) =>
  `put ${folder}/issues/${slug}.md '${issueText(slug, blockedBy)}'
  put ${folder}/checks/${slug}.md '${item(`test -e src/${slug}`)}'\n`;

Deno.test("one advance takes a goal to a ready branch, through a fix wave, and leaves the checkout alone", async () => {
  // Like a formatter, this gate dislikes the run's own records.
  const gate = { name: "tidy", command: "false", files: ["docs/**"] };
  using run = await ScriptedRun.start({
    gates: { custom: [gate] },
    scripts: {
      "_spec": `put $out/spec.md '${SPEC}'`,
      "_harden": `put $out/spec.md '${SPEC}'\n${draft("$out", "a")}${draft("$out", "b", "a")}`,
      "b": "cp src/a src/b",
      "_final-review": `put $out/review.md 'REVIEW: FINDINGS n=1'; put $out/review-spec.md P1
        ${draft("$out/review", "fix")}`,
      "_integrate":
        "put $out/summary.md '## Summary\nIt fixes #9, @someone'; echo more >> README.md",
    },
  });
  await run.advance(0, /^ADVANCE: FINISHED r\n {2}3 of 3 issues[^]*git merge --no-ff factory\/r/);
  assert.deepEqual([await run.show("src/b"), await run.show("README.md")], ["a", "sample\nmore"]);
  assert.match(run.promptOf("b-01"), /Check: docs\/checks\/r\/b\.md\nMAY TOUCH: src\/b\n/);
  assert.match(
    run.promptOf("_final-review-01"),
    /Closing test pass at \w+: green[^]*verdict: PASS/,
  );

  const { freeze, stages } = await run.view();
  assert.deepEqual(stages.filter(({ state }) => state !== "done"), []);
  assert.equal(await run.box.sh("git rev-list --count factory/r -- docs/checks"), "2");
  const tracking = await run.show("docs/issues/r/001-r.md");
  assert.match(tracking, new RegExp(`state: CLOSED[^]*Freeze: ${freeze}[^]*REVIEW: FINDINGS n=1`));
  assert.match(tracking, /DIGEST:[^]*fixes `#9`, `@someone`/);
  assert.match(
    await run.show("docs/issues/r/003-b.md"),
    /state: CLOSED\nparent: 1\nblocked-by: 2[^]*architect-run: r[^]*CHECKRUN: exit 0.*POSTFLIGHT: OK/,
  );
  assert.match(run.box.read("docs/runs/r/manifest.md"), /state: FINISHED/);
  assert.equal(
    await run.box.sh("git status -sb; git worktree list | sed 1d; git branch --list 'job/*'"),
    "## main",
  );
  assert.equal((await run.factory(0, "issues", "r")).stdout, "NOOPENRUN\n");
  await run.advance(0, /FINISHED/, "r");
  assert.match((await run.factory(0, "status")).stdout, /^NO ACTIVE FACTORY RUN\nfinished: r;/);
  const late = ["ask", "Which?", "--option", "x", "--option", "y", "--default", "x", "--why", "w"];
  assert.match((await run.factory(1, ...late)).stderr, /is finished/);
});

Deno.test("a conflict and a blocker stop for a ruling, which reaches a fresh builder with the earlier work", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none" },
    scripts: {
      "a-01": "report 'PHASE 0: CONFLICT needs lib/x' 'STATUS: BLOCKED (bounds)'",
      "a-02": "put lib/x half; report 'STATUS: BLOCKED (which port?)'",
      "a-03": "git apply docs/jobs/r/earlier.patch; put src/a a",
    },
  });
  await run.advance(
    20,
    /PHASE0 a\n {2}PHASE 0: CONFLICT needs lib\/x[^]*rule a accept[^]*rule a modify/,
  );
  await run.factory(1, "rule", "a", "wait", "--why", "x");
  await run.rule("#2", "MODIFY", "lib/x is yours", "--allow", "lib/x");
  await run.advance(21, /BLOCKED a\n {2}BLOCKED: which port\?/);
  assert.match(
    (await run.factory(0, "status")).stdout,
    /! #2 Build a {2}BLOCKED a-02\n.*which port/,
  );
  run.box.write({ "docs/jobs/r/a-rulings.md": "my own note" });
  await run.rule("a", "answer", "port 80");
  await run.build();
  assert.match(
    run.promptOf("a-03"),
    /src\/a, lib\/x[^]*my own note\nRULING: MODIFY - lib.*\nANSWER: port 80/,
  );
  assert.equal(await run.show("lib/x"), "half");
  assert.equal((await run.view()).issues[0].failures, 0);
});

Deno.test("after three failures only the orchestrator's own work, graded as usual, can merge", async () => {
  using run = await ScriptedRun.start({
    issues: { a: "none" },
    scripts: { "a-01": "put src/a a; exit 3", "a-02": "put src/a a; put stray x", "a-03": ":" },
  });
  await run.advance(2, /FAILED a\n {2}DONE_FAILED exit_code=3[^]*failure 1 of 3/);
  await run.rule("a", "retry", "do not exit");
  await run.advance(2, /VIOLATION stray[^]*rule a retry[^]*rule a drop/);
  await run.rule("a", "retry");
  await run.advance(2, /CHECKRUN: exit 2[^]*failure 3 of 3[^]*rule a finished/);
  await run.factory(1, "rule", "a", "retry", "--why", "once more");
  await run.rule("a", "finished", "nothing was needed");
  await run.advance(2, /CHECKRUN: exit 2/);
  run.box.write({ ".dualring/wt/r/a-03/src/a": "mine" });
  await run.rule("a", "finished", "wrote it");
  await run.build();
  assert.equal(await run.show("src/a"), "mine");
  assert.match(await run.box.sh("git for-each-ref refs/dualring/kept"), /commit/);
});

Deno.test("STOP files and hard stops halt a run without signalling its jobs, until a person lifts them", async () => {
  using run = await ScriptedRun.prepare({ issues: { a: "none", b: "a", c: "b" } });
  const go = run.agentFile("go");
  run.script({ a: `${untilExists(go)}; report 'STATUS: BLOCKED (Assumption: no database)'` });
  await run.start();
  await run.advance(26, /WAITING build/, "--for", "0");
  for (const file of ["docs/STOP", "docs/runs/r/STOP"]) {
    run.box.write({ [file]: "" });
    await run.advance(25, new RegExp(`STOP run-\\w+\n.*${file} exists`));
    await run.factory(file === "docs/STOP" ? 1 : 0, "resume");
    await run.box.sh("rm -f docs/STOP");
  }
  run.script({ go: "" });
  await run.advance(25, /collides with a recorded assumption/);
  await run.factory(0, "resume");
  await run.rule("a", "drop");
  await run.advance(21, /BLOCKED b\n.*a was dropped/);
  await run.rule("b", "drop");
  await run.advance(25, /two issues in a row were dropped/);
  await run.factory(0, "resume");
  await run.advance(21, /BLOCKED c/);
  await run.rule("c", "answer", "c stands alone");
  await run.advance(0, /1 of 3 issues/);
  assert.match(run.box.read("docs/runs/r/digest.md"), /## Skipped\n\n- #2 Build a\n- #3 Build b/);
});

Deno.test("a stranger's issue is never dispatched, and records that disagree stop the run", async () => {
  using run = await ScriptedRun.start({ issues: { a: "none", b: "a" } });
  await run.factory(0, "freeze");
  const copy = (n: number, edit: string) =>
    `sed -e 's/^issue: 2/issue: ${n}/' -e '${edit}' docs/issues/r/002-a.md > docs/issues/r/00${n}-x.md`;
  await run.byHand(copy(4, "/architect-run/d"));
  await run.byHand(`export GIT_AUTHOR_EMAIL=other@example.com; ${copy(5, "s/slice: a/slice: z/")}`);
  assert.equal(
    (await run.factory(0, "issues")).stdout,
    "TRACK\t1\nSUB\t2\tOPEN\t\tBuild a\nSUB\t3\tOPEN\t2\tBuild b\nSUB\t4\tOPEN\t\tBuild a\n",
  );
  assert.match((await run.factory(0, "ground")).stdout, /FRONTIER: 2\nGROUND: OK issues=0\/2/);
  for (
    const [edit, drift] of [
      ["echo >> docs/checks/r/a.md", /checks changed since the freeze/],
      [
        "sed -i.bak 's/^Freeze: /&0/' docs/issues/r/001-r.md; rm docs/issues/r/*.bak",
        /has the freeze 0/,
      ],
      ["sed -i.bak s/OPEN/CLOSED/ docs/issues/r/002-a.md; rm docs/issues/r/*.bak", /never merged/],
    ] as const
  ) {
    await run.byHand(edit);
    await run.advance(4, drift);
    await run.box.sh("git branch -f factory/r factory/r^");
  }
  await run.byHand("echo >> docs/checks/r/a.md");
  run.draft("c");
  assert.match((await run.factory(5, "freeze")).stdout, /a new one would hide that/);
  await run.box.sh("git branch -f factory/r factory/r^; rm docs/runs/r/*/c.md");
  await run.build();
  const { issues, never_dispatched } = await run.view();
  assert.equal(issues.length, 2);
  assert.match(never_dispatched.join("\n"), /#4 .*no run marker\n#5 .*author is other@/);
  assert.ok(!exists(run.agentFile("z-01.prompt")));
});

Deno.test("silence takes a ruling's default unless that destroys, and only a veto overturns it", async () => {
  const questions = "RULING NEEDED: Which port? | options: 80 | 8080 | default: 8080 — no root\n" +
    "RULING NEEDED: Old rows? | options: drop the table | keep them | default: drop the table - tidy";
  using run = await ScriptedRun.start({
    factory: { rulingSeconds: 1 },
    scripts: {
      _spec: `put $out/spec.md '${SPEC}\n${questions}'`,
      _harden: `put $out/spec.md '${SPEC}'\n${draft("$out", "a")}`,
    },
  });
  await run.advance(23, /RULING q1\n {2}Which port\?[^]*RULING q2[^]*silence: keep them/);
  assert.match((await run.factory(1, "answer", "q2", "1")).stderr, /is destructive/);
  await run.advance(0, /REACHED/, "--until", "freeze");
  assert.match(run.promptOf("_harden-01"), /RULING \(auto, 1s silence\): 8080 - no root/);
  await run.factory(1, "answer", "q1", "80");
  await run.factory(0, "veto", "q1", "80", "--why", "we are root");
  await run.advance(0, /REACHED/, "--until", "build");
  assert.match(run.promptOf("_harden-02"), /VETO: 80 - we are root/);
  assert.match(
    await run.show("docs/spec/r.md"),
    /## Assumptions\n- q1: .*80 \(by a person's veto\)\.\n- q2: .*keep them/,
  );

  const options = ["--option", "wipe it", "--option", "b (irreversible)", "--default", "1"];
  await run.factory(0, "ask", "And now?", ...options, "--why", "none is safe");
  await run.advance(25, /only a person can decide q3/);
  assert.ok(!exists(run.agentFile("a-01.prompt")));
});
