import assert from "node:assert/strict";
import { loadConfig } from "../config/load.ts";
import { treeOf } from "../git/objects.ts";
import { findRepo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { Bench } from "./bench.ts";
import { withOrigins } from "./origins.ts";

const text = (name: string) => [1, 2, 3].map((n) => `${name} ${n}\n`).join("");

Deno.test("a new file's origins come from the trail, and the rest of the worktree is not read", async () => {
  const names = ["moved", "removed", "patched", "cut", "unseen"];
  using box = await Sandbox.repo(Object.fromEntries(names.map((name) => [name, text(name)])));
  const repo = findRepo(box.root);
  await box.sh("mv moved a; rm removed");
  const { tree } = await workingTree(repo);
  await box.sh("mv patched c; : > cut; rm unseen");
  box.write({ a: "rewritten\n", b: `${text("removed")}more\n`, d: text("cut") });
  const base = await treeOf(repo, "HEAD");
  const bench = new Bench({ repo, base, config: await loadConfig(repo) });
  const changes = await withOrigins(bench, ["a", "b", "c", "d"], {
    tree,
    edited: () => ["patched", "cut"],
  });
  assert.deepEqual(changes.map(({ status, oldPath, path }) => `${status} ${oldPath} ${path}`), [
    "renamed moved a",
    "renamed removed b",
    "renamed patched c",
    "added d d",
    "modified cut cut",
  ]);
});
