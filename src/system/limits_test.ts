import assert from "node:assert/strict";
import { Sandbox } from "../testing/sandbox.ts";
import { run } from "./process.ts";

Deno.test("a file past its limit is refused by its size", async () => {
  using box = await Sandbox.repo();
  box.write({ "dualring.jsonc": "", "t.blueprint.md": "" });
  for (const name of ["dualring.jsonc", "t.blueprint.md"]) {
    Deno.truncateSync(box.path(name), 2 ** 29);
  }
  const { stderr } = await box.expect(2, "blueprint", "lint", "t.blueprint.md");
  assert.match(stderr, /t.blueprint.md is over the limit of 256 MB/);
  assert.match((await box.expect(2, "check")).stderr, /dualring.jsonc is over the limit of 1 MB/);
});

Deno.test("a program that floods its output is stopped, and only the end is kept", async () => {
  const { ended, stdout } = await run(["yes"], { cwd: ".", maxBytes: 2 ** 24 });
  assert.equal(ended, "too-large");
  assert.ok(stdout.length > 0 && stdout.length < 2 ** 22, `${stdout.length}`);
});
