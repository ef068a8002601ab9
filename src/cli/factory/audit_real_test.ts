import assert from "node:assert/strict";
import { exists } from "../../system/files.ts";
import { item, Workbench } from "../../testing/workbench.ts";

const checksFor = (slugs: string) =>
  Object.fromEntries([...slugs].map((slug) => [slug, item(`test -e src/${slug}`)]));
const FILES = { "src/keep": "", "secret.txt": "one\ntwo\nthree\n" };

Deno.test("work merges only with a clean exit, no commit, its bounds and a green grade of that tree", async () => {
  using bench = await Workbench.with(checksFor("abcde"), FILES);
  const { box } = bench;
  await bench.build("a", "touch src/a; mv secret.txt src/");
  await bench.refuses("a", /^POSTFLIGHT: VIOLATION secret\.txt\n.*outside/);

  await bench.dispatch("b", "touch src/b; sleep 60", undefined, false);
  await bench.refuses("b", /still running/);
  await box.expect(0, "job", "kill", "b");
  await bench.grade("b");
  await bench.refuses("b", /was killed/);

  await bench.build("c", "touch src/c; git add -A; git commit -qm mine");
  await bench.refuses("c", /the builder committed/);

  await bench.dispatch("d", "touch src/other");
  await bench.refuses("d", /not graded/);
  await bench.grade("d");
  await bench.refuses("d", /graded red/);
  await bench.refuses("d", /graded red/, 2, { ruling: "looks fine to me" });

  await bench.build("e", "touch src/e");
  box.write({ [`${bench.worktree("e")}/src/e`]: "later" });
  await bench.refuses("e", /changed after grading/);

  await bench.merges("b", { ruling: "finished by hand" });
  assert.match(await box.sh("git log -1 --format=%B factory/r"), /Evidence: ruling.*by hand/);
});

Deno.test("a later wave is audited from its own head, odd names merge, and the checkout is untouched", async () => {
  using bench = await Workbench.with(checksFor("ab"), FILES);
  const status = await bench.box.sh("git status --porcelain --branch");
  const odd = "mkdir 'src/[id]'; touch src/a src/café.py 'src/[id]/page.x' src/z.x";
  await bench.build("a", odd, ["src/a", "src/café.py", "src/[id]/page.x", "src/**/*.x"]);
  await bench.merges("a");
  await bench.build("b", "touch src/b", ["src/b"]);
  await bench.merges("b");
  await bench.merges("b");
  assert.equal(await bench.box.sh("git rev-list --count --merges factory/r"), "2");
  assert.equal(await bench.box.sh("git branch --list 'job/*'; git worktree list | sed 1d"), "");
  assert.equal(await bench.box.sh("git status --porcelain --branch"), status);
});

Deno.test("two green jobs cannot make a red branch, by a check or by a gate", async () => {
  const gate = { name: "few", command: "! ls src | xargs | grep -E 'a.c|d'" };
  using bench = await Workbench.with(
    { ...checksFor("bcd"), a: item("test -e src/a -a ! -e src/b") },
    { ...FILES, "dualring.jsonc": JSON.stringify({ gates: { custom: [gate] } }) },
  );
  await Promise.all([..."abcd"].map((slug) => bench.build(slug, `touch src/${slug}`)));
  await bench.refuses("d", /VIOLATION inner ring: .*few/);
  await bench.merges("a");
  await bench.refuses("b", /red once merged: docs\/checks\/r\/a\.md:1/);
  await bench.refuses("c", /red once merged: .*few/);
});

Deno.test("a conflict or a failed push leaves the branch clean and the work kept", async () => {
  using bench = await Workbench.with(checksFor("ab"), FILES);
  const { box } = bench;
  await Promise.all([..."ab"].map((s) => bench.build(s, `touch src/${s}; echo ${s} > src/keep`)));
  await box.sh("rm -r docs; git switch -q factory/r; git remote add origin ../origin.git");
  const failed = await bench.postflight("a", { push: true });
  assert.equal(failed.code, 5);
  assert.match(failed.stdout, /^POSTFLIGHT: ERROR push failed/);
  assert.ok(exists(bench.worktree("a")));
  await box.sh("git init -q --bare ../origin.git");
  await bench.merges("a", { push: true });
  assert.equal(await box.sh("git -C ../origin.git rev-parse factory/r"), await bench.head());

  await bench.refuses("b", /^POSTFLIGHT: CONFLICT\nsrc\/keep\n$/, 3);
  assert.equal(await box.sh("git status --porcelain; cat src/keep"), "a");
  assert.equal(box.read(`${bench.worktree("b")}/src/keep`), "b\n");
});

Deno.test("a sweep removes merged worktrees, and leaves live jobs and unmerged work alone", async () => {
  using bench = await Workbench.with(checksFor("abc"), FILES);
  const { box } = bench;
  await bench.build("a", "touch src/a; git init -q inner");
  await bench.dispatch("b", "sleep 60", undefined, false);
  await bench.dispatch("c", "touch src/unfinished; false");
  assert.match((await bench.postflight("a")).stdout, /OK merge=.* cleanup=deferred .*a-01/);
  assert.match((await box.expect(2, "factory", "sweep", "r")).stdout, /PARTIAL removed=0 locked=/);
  await box.sh("rm -rf inner", { cwd: bench.worktree("a") });
  box.write({ "docs/runs/r/deferred-cleanup.txt": `${bench.worktree("b")}\n${box.home}\n` });
  const swept = await box.expect(0, "factory", "sweep", "r");
  assert.match(swept.stdout, /^SWEEP: OK removed=1 live=\S+b-01 unmerged=\S+c-01\n$/);
  assert.deepEqual([..."abc"].map((slug) => exists(bench.worktree(slug))), [false, true, true]);
  assert.ok(exists(box.home));
  await box.expect(0, "job", "kill", "b");
  await box.expect(5, "factory", "sweep", "../r");
});

Deno.test("a job can neither weaken another check's test nor pass on ignored files", async () => {
  using bench = await Workbench.with({ ...checksFor("a"), b: item("sh tests/b_test.sh") }, {
    ...FILES,
    ".gitignore": "built\n",
    "tests/b_test.sh": "test -e built\n",
  });
  await bench.build("a", "touch src/a; echo true > tests/b_test.sh", ["src/", "tests/"]);
  await bench.refuses("a", /VIOLATION tests\/b_test\.sh\nfrozen tests/);
  await bench.build("b", "touch src/b built");
  await bench.refuses("b", /red once merged: docs\/checks\/r\/b\.md/);
});
