import assert from "node:assert/strict";
import { WORKFLOW, WORKFLOW_FILE } from "../../factory/remote/workflow.ts";
import { ScriptedRun } from "../../testing/factory.ts";
import { condaBin } from "../../testing/installs.ts";
import { Sandbox } from "../../testing/sandbox.ts";

/** Does what the workflow does for each dispatch branch that is new: one fresh clone a job. */
async function runners(box: Sandbox, seen: Set<string>, after = ":"): Promise<string[]> {
  const branches = await box.sh(
    "git -C ../origin.git branch --list 'dispatch/*' --format='%(refname:short)'",
  );
  const jobs: string[] = [];
  for (const dispatch of branches.split("\n").filter((name) => !seen.has(name))) {
    seen.add(dispatch);
    const clone = `cd "$(mktemp -d)"; git clone -q -b ${dispatch} '${box.folder}/origin.git' .`;
    const { include } = JSON.parse(await box.sh(`${clone}; dualring factory matrix`));
    await Promise.all(include.map(({ job, branch }) => {
      jobs.push(job);
      return box.sh(
        `${clone}; dualring factory work ${job}; B=${branch}; ${after}; git push -q origin $B`,
      );
    }));
  }
  return jobs;
}

Deno.test("remote builders' work comes back as branches, and is graded and audited like local work", async () => {
  using run = await ScriptedRun.prepare({
    issues: { a: "none", b: "none", c: "a, b" },
    factory: { runner: "actions", pollSeconds: 0.2 },
    files: { [WORKFLOW_FILE]: WORKFLOW },
    scripts: {
      "b-01": "put src/b b; put stray x",
      "c-01": "put src/c c; git add -A; git commit -qm mine",
    },
  });
  const { box } = run;
  await box.sh("git init -q --bare ../origin.git; git remote add origin ../origin.git");
  await run.start();
  await run.factory(0, "freeze");
  assert.deepEqual((await run.factory(0, "matrix")).json.include.map(({ job }) => job), [
    "a-01",
    "b-01",
  ]);
  const seen = new Set<string>();
  const dispatch = () => run.advance(26, /WAITING/, "--for", "0");

  await dispatch();
  assert.deepEqual(await runners(box, seen), ["a-01", "b-01"]);
  await run.advance(2, /FAILED b\n[^]*VIOLATION stray/);
  await run.rule("b", "retry", "only src/b");
  await dispatch();
  await runners(box, seen, "git switch -q $B; echo x > src/b; git commit -qam later");
  assert.match(run.promptOf("b-02"), /RETRY - only src\/b[^]*earlier\.patch/);
  await run.advance(2, /commits that are not dualring's own/);
  await run.rule("b", "retry");
  await dispatch();
  await runners(box, seen);
  await dispatch();
  assert.deepEqual(await runners(box, seen), ["c-01"]);
  await run.advance(2, /FAILED c\n.*the builder committed/);
  await run.rule("c", "retry");
  await dispatch();
  await runners(box, seen);
  await run.advance(0, /3 of 3 issues/);

  const origin = (command: string) => box.sh(`git -C ../origin.git ${command}`);
  assert.equal(await origin("show factory/r:src/a factory/r:src/b factory/r:src/c"), "a\nb\nc");
  assert.doesNotMatch(await origin("ls-tree --name-only factory/r"), /\.dualring-/);
  assert.match(await origin("log factory/r"), /Evidence: runner's exit file and commit \w{40}/);
  assert.equal(await origin("branch --list 'dispatch/*' '*/a-01'"), "");
});

Deno.test("the workflow passes actionlint", async () => {
  using box = await Sandbox.repo();
  box.write({ [WORKFLOW_FILE]: (await box.expect(0, "factory", "workflow")).stdout });
  box.env.PATH += `:${await condaBin("gh=2.102.0", "actionlint=1.7.12")}`;
  await box.sh("actionlint");
  box.write({ [WORKFLOW_FILE]: WORKFLOW.replace("outputs.matrix) }}", "outputs.typo) }}") });
  assert.equal((await box.call(["actionlint"])).code, 1);
});
