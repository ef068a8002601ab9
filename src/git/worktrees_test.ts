import assert from "node:assert/strict";
import { exists } from "../system/files.ts";
import { Sandbox } from "../testing/sandbox.ts";
import { findRepo } from "./repo.ts";
import {
  branchHead,
  createWorktree,
  deleteMergedBranch,
  listWorktrees,
  removeWorktree,
} from "./worktrees.ts";

async function setUp(box: Sandbox) {
  const commit = await box.sh("git rev-parse HEAD");
  return { repo: findRepo(box.root), request: { path: box.path("../é w"), branch: "w", commit } };
}

Deno.test("a worktree that fails its verification is undone, and an existing one is refused", async () => {
  using box = await Sandbox.repo();
  const { repo, request } = await setUp(box);
  await assert.rejects(createWorktree(repo, { ...request, files: ["absent"] }), /lacks absent/);
  assert.equal(await branchHead(repo, "w"), undefined);
  await createWorktree(repo, { ...request, files: ["README.md"] });
  await assert.rejects(createWorktree(repo, request), /exists already/);
  assert.deepEqual((await listWorktrees(repo)).map(({ branch }) => branch), ["main", "w"]);
  assert.equal(await removeWorktree(repo, request.path), undefined);
  assert.equal((await listWorktrees(repo)).length, 1);
  assert.ok(await deleteMergedBranch(repo, "w", "main"));
});

Deno.test("removing a worktree keeps its uncommitted work, and an unmerged branch stays", async () => {
  using box = await Sandbox.repo();
  const { repo, request } = await setUp(box);
  await createWorktree(repo, request);
  await box.sh("git commit -q --allow-empty -m own; echo draft > new.txt", { cwd: request.path });
  const kept = await removeWorktree(repo, request.path);
  assert.ok(!exists(request.path));
  assert.equal(await box.sh(`git show ${kept}:new.txt`), "draft");
  assert.equal(await deleteMergedBranch(repo, "w", "main"), false);
});

Deno.test("the main checkout, a plain folder and a nested repository are never removed", async () => {
  using box = await Sandbox.repo();
  const { repo, request } = await setUp(box);
  await assert.rejects(removeWorktree(repo, box.root), /not a linked worktree/);
  await assert.rejects(removeWorktree(repo, box.home), /not a linked worktree/);
  await createWorktree(repo, request);
  await box.sh("git init -q inner", { cwd: request.path });
  await assert.rejects(removeWorktree(repo, request.path), /cannot save: inner/);
});
