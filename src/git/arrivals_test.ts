import assert from "node:assert/strict";
import { prompted, sample } from "../testing/sample.ts";

const REMOTE = `git clone -q . ../o; git remote add origin ../o; git fetch -q
  git branch -qu origin/main; git -C ../o config receive.denyCurrentBranch updateInstead;`;
const AHEAD = `${REMOTE} (cd ../o; echo BADup > up.txt; echo theirs > a.txt; git add -A
  git commit -qm upstream); git fetch -q;`;
const OURS = "echo ours > a.txt; git commit -qam ours;";
const FAULT = "echo BAD > a.txt; git commit -qam mine";
const RESOLVE = "echo both > a.txt; git add a.txt";

/** What the stop says after a person's set-up and an agent's shell calls. */
async function stopAfter(setUp, ...calls) {
  using box = await sample();
  await box.sh(setUp);
  const agent = await prompted(box);
  for (const call of calls) await agent.bash(call);
  return await agent.stop();
}

for (
  const [setUp, ...calls] of [
    ["echo BAD > old.txt", `git add -A; ${FAULT}; git switch -qc y`],
    ["true", `git switch -qc x; ${FAULT}`, "git switch -q main", "git switch -q x"],
    ["true", `git switch -qc x; ${FAULT}; git switch -q main; git rebase -q x`],
    ["true", `${FAULT}; git branch -m other`],
    ["true", `git checkout -q --orphan new; ${FAULT}`],
    ["echo x > dirty.md", FAULT, "git clean -qfdx"],
    [REMOTE, `${FAULT}; git push -q; git reset -q --hard HEAD~; git pull -q`],
    [
      REMOTE,
      `${FAULT}; git push -q; git reset -q --hard HEAD~
      (cd ../o; echo BADup > up.txt; git add -A; git commit -qm upstream); git pull -q`,
    ],
    [AHEAD + OURS, "git merge origin/main", "echo BAD > a.txt"],
    ["dualring start t", `git switch -qc x; ${FAULT}; git switch -qc y; dualring start t`],
  ]
) {
  Deno.test(`the agent's fault stays its own after ${JSON.stringify(calls)}`, async () => {
    assert.match((await stopAfter(setUp, ...calls)).agent, /1 blocker\.\n- a\.txt/);
  });
}

for (
  const [setUp, ...calls] of [
    [AHEAD, "git reset -q --hard origin/main"],
    [AHEAD + OURS, "git merge origin/main", RESOLVE],
    [AHEAD + OURS, "git merge origin/main", `${RESOLVE}; git commit -q --no-edit`],
    [
      `echo BAD > gone.txt; git add -A; git commit -qm old; ${AHEAD} ${OURS}
      (cd ../o; git rm -q gone.txt; git commit -qm mend); git fetch -q`,
      "git merge origin/main",
      "git merge --abort; echo fine > b.txt",
    ],
    [
      `${AHEAD} git switch -qc f; ${OURS} echo BAD > p.txt; git add -A; git commit -qm p
      git rebase origin/main || true`,
      `${RESOLVE}; GIT_EDITOR=true git rebase --continue`,
    ],
    [`git switch -qc develop; ${FAULT}; git switch -qc f main`, "git merge -q develop"],
  ]
) {
  Deno.test(`others' faults are not the agent's after ${JSON.stringify(calls)}`, async () => {
    const heard = await stopAfter(setUp, ...calls);
    assert.ok(heard.silent, heard.agent + heard.person);
  });
}

Deno.test("half way through a rebase the agent may stop, and the person is told", async () => {
  const { verdict, person } = await stopAfter(AHEAD + OURS, "git rebase origin/main", RESOLVE);
  assert.equal(verdict, "allow");
  assert.match(person, /not verified: a rebase/);
});

Deno.test("what a person commits on main meanwhile is upstream's to a task on a branch", async () => {
  using box = await sample();
  await box.sh(
    `git switch -qc f; dualring start t; git switch -q main; ${FAULT}; git switch -q f
    git rebase -q main`,
  );
  await box.expect(0, "check");
});
