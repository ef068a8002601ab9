import assert from "node:assert/strict";
import { prompted, rule, sample, statusOf } from "../testing/sample.ts";
import { DUALRING, Sandbox } from "../testing/sandbox.ts";

const blockedFiles = async (box) =>
  (await box.dualring("check", "--json")).json.gates.flatMap((gate) => gate.findings).map((one) =>
    one.file
  );

/** Gives the repository an `origin` that is one faulty commit ahead. */
const upstreamMovesOn = (box) =>
  box.sh(
    `git clone -q . ../origin; git remote add origin ../origin; git fetch -q; git branch -qu origin/main
    cd ../origin; echo BADup > up.txt; sed -i 1s/.*/BADtop/ long.txt; git add -A; git commit -qm upstream`,
  );

for (
  const update of [
    "git pull -q --rebase",
    "git pull -q --no-rebase --no-edit",
    "git fetch -q; git rebase -q origin/main",
  ]
) {
  Deno.test(`after \`${update}\` only the agent's own faults are the task's`, async () => {
    using box = await sample({ "long.txt": "1\n2\n3\n4\n5\n6\n7\n8\n" });
    await upstreamMovesOn(box);
    await box.expect(0, "start", "t", "--attended", "false");
    await box.sh(`echo BADmine >> long.txt; git commit -qam mine --no-verify; ${update}`);
    assert.deepEqual(await blockedFiles(box), ["long.txt"]);
    await rule(box, "intent-drift");
    assert.equal(
      await box.sh("git diff origin/main"),
      "",
      "a rollback keeps what upstream brought",
    );
  });
}

Deno.test("work that the agent merges from a branch of its own is still its work", async () => {
  using box = await sample();
  await box.expect(0, "start", "t");
  await box.sh(
    "git switch -qc side; echo BAD > a.txt; git commit -qam side; git switch -q main; git merge -q side",
  );
  assert.deepEqual(await blockedFiles(box), ["a.txt"]);
});

Deno.test("on another branch a task is parked, and start brings it to a new one", async () => {
  using box = await sample();
  await box.expect(0, "start", "t");
  await box.sh("echo BAD > a.txt; git switch -qc other");
  assert.equal((await statusOf(box)).parked, true);
  assert.match((await box.expect(1, "done")).stderr, /parked.*git switch main/);
  await box.expect(1, "start", "another");
  await box.expect(0, "start", "t");
  assert.equal((await statusOf(box)).parked, false);
  assert.deepEqual(await blockedFiles(box), ["a.txt"]);
});

Deno.test("a break that the agent made before start is the task's, even in the same command", async () => {
  using box = await sample();
  box.write({ "mine.txt": "BAD, by the person\n" });
  const agent = await prompted(box);
  await agent.write("a.txt", "BAD\n");
  await agent.bash("dualring start first");
  assert.deepEqual(await blockedFiles(box), ["a.txt"]);
  await box.expect(0, "abandon");
  await agent.prompt();
  await agent.bash("echo BAD > b.txt; dualring start second");
  assert.deepEqual(await blockedFiles(box), ["b.txt"]);
});

Deno.test("start says that earlier edits are left out, and --uncommitted takes them in", async () => {
  using box = await sample();
  box.write({ "a.txt": "BAD\n" });
  assert.match((await box.expect(0, "start", "t")).stdout, /not be checked or reviewed: a\.txt/);
  await box.expect(0, "abandon");
  assert.doesNotMatch((await box.expect(0, "start", "t", "--uncommitted")).stdout, /a\.txt/);
  assert.deepEqual(await blockedFiles(box), ["a.txt"]);
  await box.expect(0, "abandon");
  const agent = await prompted(box);
  const hidden = await agent.bash(
    "echo BAD > b.txt; git add -A; git commit -qm b; dualring start t --uncommitted",
  );
  assert.equal(hidden.code, 1);
});

Deno.test("each worktree has one state, from any folder and under any name", async () => {
  using box = await sample({ "süb dir/b.txt": "b\n" }, "my répo");
  await box.sh("git worktree add -q ../second");
  const from = (cwd, ...args) => box.call([DUALRING, ...args], { cwd });
  assert.equal((await from("süb dir", "start", "feat/login")).code, 0);
  assert.equal((await from("../second", "start", "feat/login", "--step-cap", "9")).code, 0);
  assert.equal((await statusOf(box)).limits.steps.cap, 200);
  for (const cwd of [".", "../second"]) {
    assert.equal((await from(cwd, "snapshot", "list", "feat/login", "--json")).json.refs.length, 1);
  }
  assert.equal(await box.sh("git status --porcelain"), "");
});

Deno.test("a folder outside git, and a repository with no commit, converge too", async () => {
  for (const setUp of ["true", "git init -q"]) {
    using box = new Sandbox();
    await box.sh(`${setUp}; rm ~/.gitconfig`);
    await box.expect(0, "start", "t");
    box.write({ "a.md": "x\n" });
    await box.expect(0, "check");
    await rule(box, "pass");
    await box.expect(0, "done");
  }
});
