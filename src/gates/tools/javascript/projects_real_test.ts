import assert from "node:assert/strict";
import { equipNode, equipWeb, runSuiteIn } from "../../../testing/gate-tools.ts";
import { nodeModules } from "../../../testing/installs.ts";
import { prompted } from "../../../testing/sample.ts";
import { gateIn } from "../../../testing/samples.ts";
import { Sandbox } from "../../../testing/sandbox.ts";

const ADD = "export const add = (a, b) => a + b;\n";
const manifest = (fields: object) =>
  JSON.stringify({ type: "module", version: "1.0.0", ...fields });

const INSTALLS = {
  npm: "npm install --offline --no-audit",
  pnpm: "pnpm install --offline",
  yarn: "yarn install --offline",
};

for (const [manager, install] of Object.entries(INSTALLS)) {
  Deno.test(`in a ${manager} workspace, a dependent's tests catch a package's fault`, async () => {
    using box = await Sandbox.repo({
      ".gitignore": "node_modules\n",
      "package.json": manifest({ private: true, workspaces: ["packages/*"] }),
      "pnpm-workspace.yaml": "packages: [packages/*]\nlinkWorkspacePackages: true\n",
      "packages/calc/package.json": manifest({ name: "@own/calc", main: "index.js" }),
      "packages/calc/index.js": ADD,
      "packages/app/package.json": manifest({
        name: "app",
        dependencies: { "@own/calc": "1.0.0" },
        scripts: { test: "node --test" },
      }),
      "packages/app/app.test.js": `import { test } from "node:test";
import { add } from "@own/calc";
test("adds", (t) => t.assert.equal(add(1, 2), 3));
`,
    });
    await equipNode(box);
    const managers = await nodeModules("pnpm@11.13.1", "yarn@1.22.22");
    await box.sh(install, { env: { PATH: `${managers}/.bin:${box.env.PATH}` } });
    await box.commit();
    box.write({ "packages/calc/index.js": ADD.replace("+", "-") });
    const { code, places } = await gateIn(box, "node-test");
    assert.deepEqual([code, places], [1, ["packages/app/app.test.js:3 test-failure"]]);
  });
}

Deno.test("after an edit ESLint runs through the project's eslint_d, and a check does not", async () => {
  using box = await Sandbox.repo({
    "dualring.jsonc": "{}",
    "package.json": manifest({}),
    "eslint.config.js": 'export default [{ rules: { "no-debugger": "error" } }];\n',
    "a.js": "debugger;\n",
  });
  await equipWeb(box, await nodeModules("eslint@10.17.0", "eslint_d@15.0.3"));
  box.env.ESLINT_D_IDLE = "1";
  const daemon = (verb: string) => box.sh(`node_modules/.bin/eslint_d ${verb}`);
  try {
    box.write({ "a.js": "\ndebugger;\n" });
    assert.equal((await gateIn(box, "eslint")).code, 0);
    assert.match(await daemon("status"), /Not running/);
    const heard = await (await prompted(box)).write("a.js", "\ndebugger;\nalert();\ndebugger;\n");
    assert.deepEqual(heard.agent.match(/a.js:\d+/g), ["a.js:4"]);
    assert.match(await daemon("status"), /Running/);
  } finally {
    await daemon("stop");
  }
});

const SUITES = {
  "vitest": [
    'import { describe, test } from "vitest";',
    'test.fails("known", () => { throw 1; });',
  ],
  "NODE_OPTIONS=--experimental-vm-modules jest": ["", 'test.failing("known", () => { throw 1; });'],
  "node --test": [
    'import { describe, test } from "node:test";',
    'test.todo("known", () => { throw 1; });',
  ],
};

for (const [script, [imports, known]] of Object.entries(SUITES)) {
  Deno.test(`${script} gives ids, outcomes, load errors and line coverage`, async () => {
    using box = await Sandbox.repo({
      "package.json": manifest({ scripts: { test: script } }),
      "bad.test.js": 'throw new Error("at load");\n',
      "add.test.js": `${imports}
import { add } from "./add.js";
describe("add", () => {
  test("sums", () => { add(1, 2); });
  test.skip("later", () => {});
  ${known}
});
`,
    });
    await equipWeb(box);
    box.write({ "add.js": `${ADD}export function unused() {\n  return 0;\n}\n` });
    const run = await runSuiteIn(box, { coverage: ["add.js"] });
    assert.deepEqual(run.tests.map(({ id, outcome }) => `${id} ${outcome}`), [
      "add.test.js > add > sums passed",
      "add.test.js > add > later skipped",
      "add.test.js > add > known expected-failure",
    ], run.problem);
    assert.deepEqual(run.errors.map((e) => [e.file, /at load/.test(e.message)]), [[
      "bad.test.js",
      true,
    ]]);
    const { covered, missed } = run.coverage?.["add.js"] ?? assert.fail("no coverage");
    assert.ok(covered.includes(1) && missed.includes(3));
  });
}

Deno.test("a fault that only the script's second test command sees fails the check", async () => {
  const suite = (body: string) =>
    `import { test } from "node:test";
import { add } from "./add.js";
test("adds", (t) => { ${body} });
`;
  using box = await Sandbox.repo({
    "package.json": manifest({
      scripts: { test: "node --test a.test.js && node --test b.test.js" },
    }),
    "add.js": ADD,
    "a.test.js": suite("t.assert.equal(add(1, 0), 1);"),
    "b.test.js": suite("t.assert.equal(add(1, 2), 3);"),
  });
  await equipNode(box);
  box.write({ "add.js": `// Sums.\n${ADD}` });
  assert.deepEqual((await gateIn(box, "node-test")).places, []);
  box.write({ "add.js": ADD.replace("+", "-") });
  assert.deepEqual((await gateIn(box, "node-test")).places, ["package.json:0 test-failure"]);
});

Deno.test("Prettier leaves alone the pages that the project's script does not give it", async () => {
  using box = await Sandbox.repo({
    "package.json": manifest({ scripts: { format: 'prettier --check src "*.json"' } }),
  });
  await equipWeb(box);
  box.write({ "docs/a.md": "* a\n", "src/a.md": "* a\n" });
  assert.deepEqual((await gateIn(box, "prettier")).places, ["src/a.md:0 format"]);
});
