import assert from "node:assert/strict";
import { gateIn } from "../../../testing/samples.ts";
import { Sandbox } from "../../../testing/sandbox.ts";
import { equipWith } from "../../../testing/scanners.ts";
import { fakeToken } from "./samples.ts";

const [OLD, NEW] = [fakeToken("old"), fakeToken("new")];
const holding = (token: string) => `token = "${token}"\n`;

Deno.test("a moved secret is old, and a replaced or copied one is new but never shown", async () => {
  using box = await Sandbox.repo({
    ".gitleaks.toml": "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^samples/']\n",
    "a.txt": holding(OLD),
    "b.txt": holding(OLD),
  });
  await equipWith("gitleaks")(box);
  await box.sh("mv a.txt 'moved é.txt'");
  box.write({ "samples/x.txt": holding(NEW) });
  assert.deepEqual((await gateIn(box, "gitleaks")).places, []);

  box.write({ "b.txt": holding(NEW), "moved é.txt": holding(OLD).repeat(3) });
  assert.deepEqual((await gateIn(box, "gitleaks")).places.sort(), [
    "b.txt:1 secret:github-pat",
    "moved é.txt:3 secret:github-pat",
  ]);
  for (const format of ["text", "sarif"]) {
    assert.ok(!(await box.expect(1, "check", "--format", format)).output.includes(NEW));
  }
  assert.equal(await box.sh(`grep -rl ${NEW} .dualring "$TMPDIR" || true`), "");
});
