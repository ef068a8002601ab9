import assert from "node:assert/strict";
import { runSuiteIn } from "../../testing/gate-tools.ts";
import { gateIn } from "../../testing/samples.ts";
import { Sandbox } from "../../testing/sandbox.ts";

const ONE = "export const one = 1;\n";
const suite = (...expected: number[]) =>
  'import { one } from "./one.js";\n' +
  expected.map((n) => `Deno.test("is ${n}", () => { if (one !== ${n}) throw Error("no"); });\n`)
    .join("");

Deno.test("tests that ran at the base and now are gone, do not load or end early fail the check", async () => {
  using box = await Sandbox.repo({ "deno.json": "{}", "one.js": ONE, "one_test.js": suite(1) });
  const changes = [
    'echo \'{ "test": { "exclude": ["*.js"] } }\' > deno.json; echo \'export const one = 2\' > one.js',
    "echo 'throw new Error(\"at load\")' >> one.js",
    "echo 'Deno.exit(0)' >> one.js",
  ];
  for (const change of changes) {
    await box.sh(`git checkout -q .; ${change}`);
    const { code, output } = await gateIn(box, "deno-test");
    assert.equal(code, 1, `${change}\n${output}`);
  }
});

Deno.test("a test that already failed at the base is a question", async () => {
  using box = await Sandbox.repo({ "deno.json": "{}", "one.js": ONE, "one_test.js": suite(1, 2) });
  box.write({ "one.js": `// One.\n${ONE}` });
  const { code, gate } = await gateIn(box, "deno-test");
  assert.equal(code, 0);
  assert.deepEqual(gate.findings.map((f) => [f.question, /is 2/.test(f.detail)]), [[true, true]]);
});

Deno.test("deno test gives line coverage on request", async () => {
  using box = await Sandbox.repo({ "deno.json": "{}", "one.js": ONE, "one_test.js": suite(1) });
  box.write({ "one.js": `${ONE}export function unused() {\n  return 0;\n}\n` });
  const { coverage } = await runSuiteIn(box, { coverage: ["one.js"] });
  assert.ok(coverage?.["one.js"]?.missed.includes(3), JSON.stringify(coverage));
});

Deno.test("deno test gets the permissions that the project states, or else no programs", async () => {
  const files = 'Deno.test("f", () => Deno.copyFileSync("one.js", Deno.makeTempFileSync()));\n';
  using box = await Sandbox.repo({ "deno.json": "{}", "one.js": ONE, "one_test.js": suite(1) });
  box.write({ "f_test.js": files });
  assert.equal((await gateIn(box, "deno-test")).code, 0);
  box.write({ "f_test.js": 'Deno.test("p", () => { new Deno.Command("true").outputSync(); });\n' });
  const { code, gate } = await gateIn(box, "deno-test");
  assert.equal(code, 3);
  assert.match(gate.coverage.join(), /need run access.*Fix: add a task/);
  box.write({ ".github/workflows/ci.yml": "steps:\n  - run: deno test --allow-run --doc\n" });
  assert.equal((await gateIn(box, "deno-test")).code, 0);
});

Deno.test("Deno's gates write no lockfile, and leave one as it is", async () => {
  for (const lock of [{}, { "deno.lock": '{ "version": "5" }\n' }]) {
    const config = { imports: { unused: "jsr:@std/path@1" }, tasks: { test: "deno test" } };
    using box = await Sandbox.repo({
      ...{ "deno.json": JSON.stringify(config), "one.js": ONE, "one_test.js": suite(1) },
      ...lock,
    });
    box.write({ "one.js": `// One.\n${ONE}` });
    await box.expect(0, "check");
    assert.equal(await box.sh("git status --porcelain"), "M one.js");
  }
});

Deno.test("a test that a submodule's change broke is not excused by the base", async () => {
  using inner = await Sandbox.repo({ "one.js": ONE });
  using box = await Sandbox.repo({
    "deno.json": "{}",
    "one.js": 'export * from "./sub/one.js";\n',
    "one_test.js": suite(1),
  });
  await box.sh(`git -c protocol.file.allow=always submodule -q add ${inner.root} sub`);
  await box.commit();
  box.write({ "sub/one.js": ONE.replace("1", "2") });
  const { code, output } = await gateIn(box, "deno-test");
  assert.equal(code, 1, output);
});

Deno.test("a member's tests get the permissions of its workspace's test task", async () => {
  using box = await Sandbox.repo({
    "deno.json": '{ "workspace": ["a"], "tasks": { "test": "deno test --allow-run" } }',
    "a/deno.json": "{}",
    "a/one.js": ONE,
    "a/p_test.js": 'Deno.test("p", () => { new Deno.Command("true").outputSync(); });\n',
  });
  box.write({ "a/one.js": `// One.\n${ONE}` });
  const { code, gate, output } = await gateIn(box, "deno-test");
  assert.deepEqual([code, gate.coverage], [0, []], output);
});
