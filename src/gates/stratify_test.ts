import assert from "node:assert/strict";
import { Sandbox } from "../testing/sandbox.ts";

const LEGACY = "export const a=1\nexport const b=2\nexport const c=3\n";
const project = () =>
  Sandbox.repo({ "deno.json": '{ "fmt": {} }\n', "src/é [1].ts": LEGACY, "other.txt": "1\n" });
const FILE = "src/é [1].ts";
const changed = (diff: string) => diff.split("\n").filter((row) => /^[+-][^+-]/.test(row));

Deno.test("stratify commits the formatting alone, and what was staged or not stays so", async () => {
  using box = await project();
  box.write({ [FILE]: LEGACY.replace("a=1", "a=10"), "other.txt": "2\n" });
  await box.sh("git add -A");
  box.write({ [FILE]: LEGACY.replace("a=1", "a=10").replace("c=3", "c=30") });
  await box.sh("dualring stratify 'é [1].ts'", { cwd: "src" });
  assert.equal(await box.sh("git log -1 --format='%s by %an'"), `style: format ${FILE} by Test`);
  assert.equal(await box.sh("git show --format= --name-only | wc -l"), "1");
  assert.deepEqual(changed(await box.sh("git diff --cached")), [
    ...["-1", "+2", "-export const a = 1;", "+export const a = 10;"],
  ]);
  assert.deepEqual(changed(await box.sh("git diff")), [
    ...["-export const c = 3;", "+export const c = 30;"],
  ]);
  assert.equal((await box.expect(0, "stratify", FILE, "--json")).json.commit, null);
});

Deno.test("stratify changes nothing when it cannot finish", async () => {
  using box = await project();
  box.write({ [FILE]: "const = ;\n", "new.ts": "1\n" });
  const state = () => box.sh("git rev-parse HEAD; git status --porcelain; git diff");
  const before = await state();
  assert.match((await box.expect(1, "stratify", FILE)).stderr, /cannot read the edited/);
  assert.match((await box.expect(1, "stratify", "new.ts")).stderr, /never been committed/);
  assert.match((await box.expect(1, "stratify", "other.txt")).stderr, /No formatter/);
  await box.expect(2, "stratify", "missing.ts");
  assert.equal(await state(), before);
});
