import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { item, killingGit, untilExists, Workbench } from "../../testing/workbench.ts";

Deno.test("ten jobs run at once in one repository, and all merge", async () => {
  const slugs = [..."abcdefghij"];
  using bench = await Workbench.with(
    Object.fromEntries(slugs.map((slug) => [slug, item(`test -e ${slug}`)])),
  );
  const { box } = bench;
  const allStarted = slugs.map((slug) => untilExists(`${box.folder}/${slug}`)).join("; ");
  await Promise.all(slugs.map(async (slug) => {
    await bench.build(slug, `touch '${box.folder}/${slug}'; ${allStarted}; touch ${slug}`, [slug]);
    await bench.merges(slug);
  }));
  assert.equal(
    await box.sh("git ls-tree --name-only factory/r | grep -x . | xargs"),
    slugs.join(" "),
  );
  assert.equal(await box.sh("git rev-list --count --merges factory/r"), "10");
  assert.equal(await box.sh("git branch --list 'job/*'; git worktree list | sed 1d"), "");
});

Deno.test("a merge that is killed at each of its steps loses nothing, and running it again finishes", async () => {
  using bench = await Workbench.with({ a: item("test -e a"), b: item("grep work b") });
  const { box } = bench;
  await box.sh("git init -q --bare ../origin.git; git remote add origin ../origin.git");
  await Promise.all([bench.build("a", "touch a", ["a"]), bench.build("b", "echo work > b", ["b"])]);
  await bench.merges("a");
  const before = await bench.head();
  const git = await killingGit(box);
  let [kills, moved] = [0, false];
  for (let step = 1;; step++, kills++) {
    git.reset();
    const result = await bench.postflight("b", { push: true }, { KILL_AT: `${step}` });
    if (result.code === 0) break;
    assert.equal(result.code, 137, result.output);
    if (await bench.head() === before) assert.equal(box.read(`${bench.worktree("b")}/b`), "work\n");
    // What follows the move is a shorter path, whose steps are counted anew.
    else if (!moved) [moved, step] = [true, 0];
  }
  assert.ok(moved && kills > 30, `${kills} kills`);
  assert.equal(await box.sh("git show factory/r:b; git rev-parse factory/r^"), `work\n${before}`);
  assert.equal(await box.sh("git -C ../origin.git rev-parse factory/r"), await bench.head());
  assert.ok(!exists(bench.worktree("b")));
  await box.expect(0, "factory", "sweep", "r");
  assert.equal(await box.sh("git branch --list 'job/*'; git worktree list | sed 1d"), "");
  await box.sh("git fsck --no-dangling");
});
