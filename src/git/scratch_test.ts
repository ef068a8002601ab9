import assert from "node:assert/strict";
import { join } from "pathe";
import { exists, readText } from "../system/files.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { treeOf } from "./objects.ts";
import { findRepo } from "./repo.ts";
import { createScratch } from "./scratch.ts";

Deno.test("a scratch checkout has the base's code, and borrows only what is not the change's", async () => {
  using box = await Sandbox.repo({
    ".gitignore": "node_modules\ndist\n_version.py\n",
    "a/index.js": "old",
    "b/index.js": "b",
  });
  box.write({
    "a/index.js": "new",
    "a/dist/index.js": "built from new",
    "b/dist/index.js": "built from b",
    "b/_version.py": "1",
    "node_modules/dep/index.js": "dep",
  });
  await box.sh("mkdir node_modules/@own; ln -s ../../a node_modules/@own/a; git add a/index.js");
  const status = await box.sh("git status --porcelain");
  const repo = findRepo(box.root);
  const scratch = await createScratch(repo, await treeOf(repo, "HEAD"), ["a/index.js"]);
  const read = (path: string) => readText(join(scratch.root, path));
  assert.equal(read("node_modules/@own/a/index.js"), "old");
  assert.equal(read("node_modules/dep/index.js"), "dep");
  assert.equal(read("a/dist/index.js"), undefined);
  assert.equal(read("b/dist/index.js"), "built from b");
  assert.equal(await box.sh("git status --porcelain", { cwd: scratch.root }), "");

  Deno.writeTextFileSync(join(scratch.root, "b/_version.py"), "2");
  scratch.remove();
  assert.ok(!exists(scratch.root));
  assert.deepEqual([box.read("b/_version.py"), box.read("node_modules/dep/index.js")], [
    "1",
    "dep",
  ]);
  assert.equal(await box.sh("git status --porcelain"), status);
});
