import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { issueText, ScriptedRun } from "../../testing/factory.ts";
import { MockGitHub } from "../../testing/github.ts";

Deno.test("with the real gh, a run of more than 100 sub-issues ends in one pull request", async () => {
  await using github = new MockGitHub();
  using run = await ScriptedRun.prepare({
    issues: { a: "none", b: "a" },
    factory: { tracker: "github" },
  });
  assert.match((await run.factory(3, "start", "r", "--goal", "x")).stderr, /origin is missing/);
  await github.use(run.box);
  github.loggedIn = false;
  assert.match((await run.factory(3, "start", "r", "--goal", "x")).stderr, /gh auth status/);
  assert.equal(await run.box.sh("git branch --list 'factory/*'"), "");
  github.loggedIn = true;
  await run.start();

  // These fill the first page, so that the run's own issues are all on the second.
  const body = `${issueText("z")}<!-- architect-slice: z -->\n<!-- architect-run: r -->`;
  for (let n = 0; n < 60; n++) {
    github.add({ parent: 1, title: "A stranger's", author: "them", body });
  }
  for (let n = 0; n < 60; n++) github.add({ parent: 1, title: "Unmarked", body: issueText("z") });
  await run.factory(0, "freeze");
  const [tracking, a, b] = [0, 121, 122].map((at) => github.issues[at]);
  assert.deepEqual([a.parent, b.parent, b.blockedBy], [1, 1, [122]]);
  assert.match(
    (await run.factory(0, "issues")).stdout,
    /^TRACK\t1\n(SUB.*\n){61}SUB\t123\tOPEN\t122\tBuild b\n$/,
  );

  await run.factory(
    0,
    "ask",
    "Which?",
    "--option",
    "x",
    "--option",
    "y",
    "--default",
    "x",
    "--why",
    "w",
  );
  await run.factory(0, "answer", "q1", "y");
  await run.advance(0, /FINISHED[^]*pull\/9000/);
  assert.ok(!exists(run.agentFile("z-01.prompt")));
  assert.deepEqual([tracking.state, a.state, b.state, a.assigned], [
    "OPEN",
    "CLOSED",
    "CLOSED",
    true,
  ]);
  assert.match(
    b.comments.join("\n"),
    /CHECKRUN: exit 0.*POSTFLIGHT: OK[^]*Shipped in .*pull\/9000/,
  );
  assert.match(
    tracking.comments.join("\n"),
    /#2 .*author is them[^]*#62 .*no run marker[^]*RULING: y/,
  );
  assert.equal(github.pulls.length, 1);
  const { body: text, headRefName, baseRefName } = github.pulls[0];
  assert.deepEqual([headRefName, baseRefName], ["factory/r", "main"]);
  assert.match(text, /^Closes #1\n[^]*#122 Build a[^]*#123 Build b/);
  assert.equal(await run.box.sh("git -C ../origin.git show factory/r:src/b"), "b");
});
