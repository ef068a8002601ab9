import assert from "node:assert/strict";
import * as fc from "fast-check";
import { bothRingsPass, prompted, rule, sample, statusOf } from "../testing/sample.ts";
import { decodeNames, encodeNames } from "./names.ts";
import { findRepo } from "./repo.ts";
import { requireCommittable } from "./submodules.ts";
import { workingTree } from "./tree.ts";

Deno.test("any bytes in a name go back to git as they came", async () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }).map((bytes) => [...bytes]),
    fc.constantFrom("é", "\ufffd", "\ufeff", "\u{f00e9}", "\0").map((
      s,
    ) => [...new TextEncoder().encode(s)]),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Uint8Array.from(pieces.flat());
      assert.deepEqual(encodeNames(decodeNames(bytes)), bytes);
      assert.ok(decodeNames(bytes).isWellFormed());
    }),
    { seed: 10, numRuns: 300 },
  );
});

Deno.test({
  name: "a file whose name is not UTF-8 counts, is named as unexamined, and is restored",
  // Other systems refuse to create one.
  ignore: Deno.build.os !== "linux",
}, async () => {
  using box = await sample();
  const names = String.raw`old=$(printf 'caf\351.txt'); new=$(printf 'd\350/n\350.txt')`;
  await box.sh(`${names}; echo one > $old; git add -A; git commit -qm latin`);
  await bothRingsPass(box);
  await box.sh(`${names}; echo edited > $old; mkdir $(dirname $new); echo new > $new`);
  await box.expect(1, "done");
  assert.match((await box.expect(0, "check")).stdout, /name is not UTF-8.*caf/);
  const { undo } = (await box.expect(0, "snapshot", "restore", "t", "--json")).json;
  assert.equal(await box.sh("git status --porcelain"), "M a.txt");
  await box.expect(0, "snapshot", "restore", undo);
  assert.equal(await box.sh(`${names}; cat $old $new`), "edited\nnew");
});

Deno.test("an edit inside a submodule makes the evidence stale, whatever .gitmodules says", async () => {
  using box = await sample();
  await box.sh(`git init -q ../lib; cd ../lib; echo x > x; git add x; git commit -qm x; cd -
    git -c protocol.file.allow=always submodule -q add ../lib lib
    git config -f .gitmodules submodule.lib.ignore all; git commit -qam lib`);
  await bothRingsPass(box);
  const index = () => box.sh("cksum .git/modules/lib/index");
  const before = await index();
  box.write({ "lib/x": "y\n" });
  await box.expect(1, "done");
  assert.match((await box.expect(0, "check")).stdout, /submodule changed.*: lib/);
  await rule(box, "pass");
  await box.expect(0, "done");
  const repo = findRepo(box.root);
  await requireCommittable(repo, await box.sh("git rev-parse HEAD^{tree}"));
  const { tree } = await workingTree(repo);
  await assert.rejects(requireCommittable(repo, tree), /uncommitted changes.*: lib/);
  box.write({ "lib/x": "z\n" });
  assert.equal((await statusOf(box)).converged, false);
  await box.expect(0, "snapshot", "restore", "t");
  assert.equal(box.read("lib/x"), "z\n");
  assert.equal(await index(), before);
});

Deno.test("check --base in a shallow clone neither blames nor excuses by guesswork", async () => {
  using box = await sample({ "old.txt": "BAD\n" });
  await box.sh(`git checkout -qb topic; echo two > a.txt; git commit -qam topic
    git checkout -q main; echo fixed > old.txt; git commit -qam fixed
    git checkout -qb merged; git merge -q --no-edit topic
    git clone -q --depth 1 --no-single-branch -b topic "file://$PWD" ../shallow`);
  const check = () =>
    box.call(["dualring", "check", "--base", "origin/main"], { cwd: "../shallow" });
  const unknown = await check();
  assert.equal(unknown.code, 3);
  assert.match(unknown.stderr, /shallow clone[^]*git fetch --unshallow/);
  await box.sh("git checkout -q --detach origin/merged", { cwd: "../shallow" });
  assert.equal((await check()).code, 0, "a pull request's merge commit names its base");
  await box.sh("git fetch -q --unshallow; git checkout -q topic", { cwd: "../shallow" });
  assert.equal((await check()).code, 0);
});

Deno.test("a sparse checkout of a sha256 repository on a detached HEAD converges", async () => {
  using box = await sample({ "in/b.txt": "BADold\n", "out/c.txt": "far\n" });
  await box.sh(`rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm base
    git checkout -q --detach; git sparse-checkout set --sparse-index in`);
  await box.expect(0, "start", "t", "--goal", "Say two");
  box.write({ "in/b.txt": "BADold\ntwo\n", "out/c.txt": "BAD\n" });
  const { stdout } = await box.expect(1, "check");
  assert.match(stdout, /out\/c.txt:1[^]*1 blocker\./);
  await box.sh("rm -r out");
  await box.expect(0, "check");
  await rule(box, "pass");
  await box.expect(0, "done");
  assert.equal(await box.sh("git status --porcelain"), "M in/b.txt");
});

Deno.test("a huge untracked file is named, never stored and never deleted", async () => {
  using box = await sample();
  await box.expect(0, "start", "t", "--goal", "Say two");
  box.write({ "dump.bin": "" });
  Deno.truncateSync(box.path("dump.bin"), 2 ** 28);
  assert.match((await box.expect(0, "check")).stdout, /over 64 MB.*dump.bin/);
  await box.expect(0, "snapshot", "restore", "t");
  assert.equal(Deno.statSync(box.path("dump.bin")).size, 2 ** 28);
});

Deno.test("names that look like options, commands or escape codes stay text", async () => {
  using box = await sample();
  const name = `-x '"$(touch pwned)" \`touch pwned\` ##[error] ../../../up`;
  await box.sh(`git checkout -qb '$(touch\${IFS}pwned)";x'`);
  box.script("named", `for f; do test -f "$f" || exit 9; done; printf '%s:1: odd\\n' "$@"; exit 1`);
  const gate = { name: "named", command: ["named", "{files}"], files: ["**/*.odd"] };
  await box.commit({ "dualring.jsonc": JSON.stringify({ gates: { custom: [gate] } }) });
  const agent = await prompted(box);
  const outputs = [
    await box.expect(0, "start", "--goal", "\x1b]0;x\x07\n::error::goal", "--", name),
  ];
  const files = [
    "-rf",
    "::error::x",
    "a\n::error::b",
    "\x1b[2J\x9b",
    "$(touch pwned)",
    "##[error]",
  ];
  box.write(Object.fromEntries(files.map((file) => [`${file}.odd`, "x\n"])));
  outputs.push(
    await box.expect(1, "check"),
    await box.expect(1, "--json", "check"),
    await box.expect(0, "status"),
    await box.expect(0, "snapshot", "restore", "--json", "--", name),
    await box.expect(2, "check", "--base=\n::error::--output=pwned"),
    await box.expect(0, "abandon"),
  );
  assert.doesNotMatch(outputs[1].output, /status 9/);
  assert.equal(outputs[4].json.deleted.length, files.length);
  // deno-lint-ignore no-control-regex
  for (const { output } of outputs) assert.doesNotMatch(output, /^\s*::|##\[|[\x07\x1b\x9b]/m);
  assert.equal((await agent.stop()).verdict, "allow");
  assert.equal(await box.sh("find .. -name 'pwned*' -o -name 'up*' ! -path '*/.git/*'"), "");
});
