import assert from "node:assert/strict";
import { Sandbox } from "../../testing/sandbox.ts";

Deno.test("a first config is a question only if it can narrow the gates", async () => {
  using box = await Sandbox.repo();
  box.write({ "dualring.jsonc": '{ "gates": { "ignore": [] }, "limits": { "steps": 9 } }' });
  assert.doesNotMatch((await box.expect(0, "check")).stdout, /question/);
  box.write({ "dualring.jsonc": '{ "gates": { "tools": { "pytest": false }, "ignore": ["a"] } }' });
  const { stdout } = await box.expect(0, "check", "--base", "HEAD");
  assert.match(stdout, /question: .*first-config.*gates.tools.pytest, gates.ignore/);
});
