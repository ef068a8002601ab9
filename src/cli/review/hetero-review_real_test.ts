import assert from "node:assert/strict";
import { readText } from "../../system/files.ts";
import { addRoute, changedTask, UNUSED_URL } from "../../testing/reviewed.ts";
import { blocker, idsIn, StandIn, type Take } from "../../testing/reviewer.ts";
import { statusOf } from "../../testing/sample.ts";
import { DUALRING, Sandbox } from "../../testing/sandbox.ts";

const OUT_OF_TURNS: Take = { result: { subtype: "error_max_turns", is_error: true } };

async function routed(settings?: object) {
  const box = await changedTask({}, settings);
  addRoute(box, "other", UNUSED_URL);
  return box;
}

Deno.test("a clean, degraded or dry-run leg is recorded as that, and is not the review", async () => {
  using box = await routed();
  new StandIn(box).plays({}, OUT_OF_TURNS);
  await box.expect(0, "check");
  await box.expect(0, "hetero-review", "--profile", "other");
  await box.expect(3, "hetero-review", "--profile", "other");
  const dry = await box.expect(0, "hetero-review", "--dry-run", "--json");
  assert.deepEqual([dry.json.verdict, dry.json.providers], ["dry-run", ["deepseek"]]);
  assert.match((await box.expect(1, "done")).stderr, /no review yet/);
  const journal = box.read(".dualring/journal.jsonl");
  assert.match(
    journal,
    /"answered"[^]*"degraded"[^]*other:hetero-degraded-error_max_turns[^]*"dry-run"/,
  );
});

Deno.test("a blocker that a leg finds after the pass must be ruled on before done", async () => {
  using box = await routed();
  const reviewer = new StandIn(box, {}, { findings: [blocker("Missed")] }, {});
  await box.expect(0, "review");
  const [{ id }] =
    (await box.expect(1, "hetero-review", "--profile", "other", "--json")).json.findings;
  await box.expect(1, "done");
  await box.expect(0, "review");
  assert.deepEqual(idsIn(reviewer.calls[2].prompt, "Rulings"), [id]);
  await box.expect(0, "done");
});

Deno.test("profiles run at once on a range, with no task, and the builder's family is named", async () => {
  using box = await Sandbox.repo();
  addRoute(box, "other", UNUSED_URL);
  await box.commit({ "a.txt": "committed\n" });
  box.write({ "a.txt": "uncommitted\n" });
  const first = 'while [ ! -e "$own/call-2" ]; do sleep 0.02; done';
  const reviewer = new StandIn(box).plays({ first, answer: { findings: [blocker("Both")] } });
  const prior = '[{"id": "P1", "detail": "Known already"}]';
  const flags = ["--profile", "other, claude", "--prior-findings", prior, "--timeout", "60"];
  const { json } = await box.expect(
    1,
    "hetero-review",
    "--diff",
    "HEAD~1..HEAD",
    ...flags,
    "--json",
  );
  assert.deepEqual([json.task, json.findings[0].providers], [null, ["other", "claude"]]);
  assert.deepEqual(json.provider_runs.map((run) => run.same_family), [false, true]);
  assert.match(json.coverage.join(), /claude is of the builder's own family/);
  assert.match(reviewer.calls[0].prompt, /\+committed[^]*\[P1\].*Known already/);
  assert.equal((await statusOf(box)).task, null);
  await box.expect(2, "hetero-review", "--diff", "nope..HEAD", "--profile", "other");
});

Deno.test("a token comes from its own variable: the shell, then .env.dualring, then .env", async () => {
  using box = await routed();
  const reviewer = new StandIn(box);
  const name = "OTHER_ANTHROPIC_AUTH_TOKEN";
  box.write({
    ".env.dualring": `\ufeff# token\r\nexport ${name}="second"\r\n`,
    ".env": `${name}=third\nHETERO_PROFILE=other\nHETERO_MAX_TURNS=7\nUNRELATED=1\n`,
  });
  await box.expect(0, "hetero-review");
  delete box.env[name];
  await box.expect(0, "hetero-review");
  const tokens = reviewer.calls.map(({ env }) => /^ANTHROPIC_AUTH_TOKEN=(.*)/m.exec(env)?.[1]);
  assert.deepEqual(tokens, ["other-secret-token", "second"]);
  assert.match(reviewer.calls[0].argv, /--max-turns\n7\n/);
  assert.doesNotMatch(reviewer.calls[0].env, /UNRELATED/);

  box.env.DEEPSEEK_API_KEY = box.env.ANTHROPIC_AUTH_TOKEN = "not-the-routes";
  const { stderr } = await box.expect(3, "hetero-review", "--profile", "other,deepseek");
  assert.match(stderr, /DEEPSEEK_ANTHROPIC_AUTH_TOKEN/);
  assert.equal(reviewer.calls.length, 2);
});

Deno.test("a repository cannot supply a route unless its path is on the command line", async () => {
  using box = await routed();
  const reviewer = new StandIn(box);
  box.write({
    "profiles/mine.json": '{"_family": "x"}',
    ".env": "HETERO_PROFILE=profiles/mine.json\n",
  });
  assert.match((await box.expect(2, "hetero-review")).stderr, /cannot supply a route/);
  assert.match((await box.expect(2, "hetero-review", "--profile", "mine")).stderr, /no profile/);
  assert.equal(reviewer.calls.length, 0);
  await box.expect(0, "hetero-review", "--profile", "profiles/mine.json");
});

Deno.test("in a debate a degraded challenger leaves the primary's pass, and a broken one does not", async () => {
  using box = await routed({ hetero: ["other"] });
  const reviewer = new StandIn(box).plays({}, { result: { result: "Fine by me" } });
  assert.match((await box.expect(3, "review", "--rounds", "0")).stderr, /other failed/);
  reviewer.plays({}, OUT_OF_TURNS);
  const { json } = await box.expect(0, "review", "--json");
  assert.deepEqual([json.debate.ending, json.degraded, json.source.kind], [
    "degraded",
    true,
    "reviewer",
  ]);
});

Deno.test("a debate adopts what the primary found and what it concedes", async () => {
  using box = await routed();
  const [own, theirs] = [blocker("Seen by both"), blocker("Seen by the other")];
  const reviewer = new StandIn(
    box,
    ...[[own], [own, theirs], [theirs], []].map((findings) => ({ findings })),
  );
  const { json } = await box.expect(1, "review", "--hetero", "other", "--json");
  assert.deepEqual([json.verdict, json.debate.ending], ["rewrite", "converged"]);
  const reporters = json.findings.map(({ id }) => json.debate.reporters[id]);
  assert.deepEqual(reporters, [["primary", "other"], ["other"]]);
  assert.deepEqual(idsIn(reviewer.calls[2].prompt, "Rulings"), [json.findings[1].id]);
});

Deno.test("Ctrl-C ends the reviewer's whole process tree and leaves nothing behind", async () => {
  using box = await routed();
  const pidFile = `${box.folder}/pid`;
  new StandIn(box).plays({ first: `sleep 600 & echo $! > '${pidFile}'; wait` });
  const child = box.spawn([DUALRING, "hetero-review", "--profile", "other"]);
  while (!readText(pidFile)) await new Promise((wake) => setTimeout(wake, 20));
  const running = (await box.expect(0, "progress", "status", "--json")).json;
  assert.deepEqual([running.state, running.legs.other.outcome], ["running", "running"]);
  const watching = box.expect(0, "progress", "status", "--watch", "0.05");
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 130);
  assert.match((await watching).stdout, /aborted[^]*other: stopped/);
  const state = await box.call(["ps", "-o", "stat=", "-p", box.read(pidFile).trim()]);
  assert.match(state.stdout.trim(), /^(Z.*)?$/);
  assert.deepEqual([...Deno.readDirSync(box.env.TMPDIR)], []);
});

Deno.test("--diff takes a patch, applied or not, and joins the task only with --embedded", async () => {
  using box = await routed();
  const reviewer = new StandIn(box);
  const patch = `${box.folder}/change.diff`;
  await box.sh(`git diff > '${patch}'`);
  const ask = (code: number, ...flags: string[]) =>
    box.expect(code, "hetero-review", "--profile", "other", "--diff", patch, "--json", ...flags);
  assert.equal((await ask(0, "--embedded", "--task-id", "t")).json.task, "t");
  await ask(2, "--embedded", "--task-id", "u");
  box.write({ "a.txt": "one\n" });
  assert.equal((await ask(0)).json.task, null);
  for (const { prompt } of reviewer.calls) assert.match(prompt, /^-one\n\+two$/m);
  box.write({ "a.txt": "three\n" });
  assert.match((await ask(2)).stderr, /not a patch/);
});

Deno.test("--project-dir names the project, and a moved submodule is noted as unseen", async () => {
  using box = await Sandbox.repo({ "a.txt": "one\n" });
  new StandIn(box);
  await box.sh(
    'git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),lib" && git commit -qm lib',
  );
  const flags = ["--profile", "claude", "--diff", "HEAD~1..HEAD", "--project-dir", box.root];
  const { code, stdout } = await box.call([DUALRING, "hetero-review", ...flags], { cwd: box.home });
  assert.equal(code, 0);
  assert.match(stdout, /inside a submodule\): lib/);
});

Deno.test("a placeholder token spoils no answer, and the user's own token is masked too", async () => {
  using box = await routed();
  Object.assign(box.env, { OTHER_ANTHROPIC_AUTH_TOKEN: "k", ANTHROPIC_API_KEY: "own-login-key" });
  new StandIn(box).plays({ answer: { findings: [blocker("A kink")] } }, {
    result: { is_error: true, api_error_status: 401, result: "bad key own-login-key" },
  });
  assert.match((await box.expect(1, "hetero-review", "--profile", "other")).stdout, /A kink/);
  assert.match((await box.expect(3, "review")).stderr, /bad key \[token\]/);
  assert.doesNotMatch(box.read(".dualring/journal.jsonl"), /own-login-key/);
});
