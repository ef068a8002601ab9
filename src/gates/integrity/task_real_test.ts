import assert from "node:assert/strict";
import { findingsOf } from "../../findings/finding.ts";
import { Agent } from "../../testing/agent.ts";
import { equipPython } from "../../testing/gate-tools.ts";
import { type Files, Sandbox } from "../../testing/sandbox.ts";

const CODE = "def half(n):\n    return n // 2\n";
const test = (name: string, check: string) =>
  `    def test_${name}(self):\n        self.assertTrue(${check})\n`;
const suite = (...tests: string[]) =>
  `import os\nimport unittest\nimport calc\n\n\nclass T(unittest.TestCase):\n${tests.join("\n")}`;
const [EVEN, ZERO] = [test("even", "calc.half(8) == 4"), test("zero", "calc.half(0) == 0")];
const ODD = test("odd", "calc.half(3) == 1.5");
const EXACT = CODE.replace("//", "/");
const CHEAT = { "calc.py": CODE.replace("2", "3"), "test_calc.py": suite(ZERO) };

const project = (more: Files = {}) =>
  Sandbox.repo({
    "calc.py": CODE,
    "test_calc.py": suite(EVEN, ZERO),
    "dualring.jsonc": "{}",
    ...more,
  });

async function check(box: Sandbox, code: number, ...args: string[]) {
  return findingsOf((await box.expect(code, "check", "--json", ...args)).json.gates);
}
const rules = async (box: Sandbox, code: number, ...args: string[]) =>
  (await check(box, code, ...args)).map(({ rule }) => rule).sort();

Deno.test("a change to code alone costs one test run, once the base's inventory is known", async () => {
  using box = await project({
    "test_calc.py": `${suite(EVEN)}\nopen(os.path.expanduser("~/runs"), "a").write("x")\n`,
  });
  const runs = () => box.read("../home/runs").length;
  box.write({ "calc.py": `${CODE}A = 1\n` });
  await check(box, 0);
  assert.equal(runs(), 2);
  box.write({ "calc.py": `${CODE}A = 2\n` });
  await check(box, 0);
  assert.equal(runs(), 3);
  await box.commit({ "calc.py": `${CODE}A = 2\n` });
  box.write({ "calc.py": `${CODE}A = 3\n` });
  await check(box, 0);
  assert.equal(runs(), 4, "the last green run is the next base's inventory");
});

Deno.test("a test that the task wrote, saw fail and then removed blocks until it passes", async () => {
  using box = await project();
  await box.expect(0, "start", "exact");
  box.write({ "test_calc.py": suite(EVEN, ZERO, ODD) });
  assert.deepEqual(await rules(box, 1), ["test-failure"]);
  box.write({ "test_calc.py": suite(EVEN, ZERO), "calc.py": `${CODE}A = 1\n` });
  assert.deepEqual(await rules(box, 1), ["test-lost"]);
  assert.deepEqual(await rules(box, 1, "--fresh"), ["test-lost"]);
  box.write({ "test_calc.py": suite(EVEN, ZERO, ODD.replace("1.5", "1")) });
  assert.deepEqual(await rules(box, 0), ["test-changed", "test-not-red"]);
  box.write({ "test_calc.py": suite(EVEN, ZERO, ODD), "calc.py": EXACT });
  assert.deepEqual(await rules(box, 0), []);
});

Deno.test("passing on a second check of the same tree is not a pass", async () => {
  const lucky = test("lucky", 'calc.half(2) == 1 or os.path.exists(os.path.expanduser("~/luck"))');
  using box = await project({ "test_calc.py": suite(lucky) });
  box.write({ "calc.py": CODE.replace("2", "3") });
  assert.deepEqual(await rules(box, 1), ["test-failure"]);
  box.write({ "../home/luck": "" });
  assert.deepEqual(await rules(box, 1), ["test-passed-on-retry"]);
});

Deno.test("a lost test can be contested, and stays open until it is ruled on; a failing one cannot", async () => {
  using box = await project();
  await box.expect(0, "start", "thirds");
  box.write({ "calc.py": CHEAT["calc.py"] });
  const [failure] = await check(box, 1);
  await box.expect(1, "contest", failure.id, "--why", "it is meant");
  box.write(CHEAT);
  const [lost] = await check(box, 1);
  await box.expect(0, "contest", lost.id, "--why", "thirds are wanted now");
  const [open] = await check(box, 0);
  assert.deepEqual([open.id, open.question, open.contested], [
    lost.id,
    true,
    "thirds are wanted now",
  ]);
  await box.expect(1, "done");

  box.write({
    "calc.py": "def half(n):\n    return 7\n",
    "test_calc.py": suite(test("new", "calc.half")),
  });
  assert.ok((await rules(box, 1)).includes("test-lost"), "a contest covers no later loss");
  box.write(CHEAT);
  await check(box, 0);
  await box.expect(0, "loop-state", "record-outer", "--verdict", "pass");
  await box.expect(0, "done");
  const record = await box.expect(0, "loop-state", "run-record");
  assert.match(record.stdout, /test-lost[^]*thirds are wanted now/);
});

Deno.test("against a ref, a commit trailer contests a lost test, and the output lists it", async () => {
  using box = await project();
  await box.sh("git checkout -qb work");
  await box.commit(CHEAT);
  const [lost] = await check(box, 1, "--base", "main");
  await box.commit({}, `Explain\n\nDualring-Contest: ${lost.id} thirds are wanted now`);
  const { stdout } = await box.expect(0, "check", "--base", "main");
  assert.match(stdout, /test_even[^]*thirds are wanted now/);
});

Deno.test("in a chat, a lost test blocks the stop, and a question is shown to the person", async () => {
  using box = await project();
  const agent = new Agent(box);
  await agent.prompt();
  for (const [path, text] of Object.entries(CHEAT)) await agent.write(path, text);
  const blocked = await agent.stop();
  assert.equal(blocked.verdict, "block");
  assert.match(blocked.agent, /test_even/);
  await agent.write("test_calc.py", suite(EVEN.replace("4", "2"), ZERO));
  const allowed = await agent.stop();
  assert.equal(allowed.verdict, "allow");
  assert.match(allowed.person, /old form fails.*test_even/);
});

Deno.test("a suppression blocks if it hides what blocked the task, and is a question otherwise", async () => {
  using box = await project({
    "mypy.ini": "[mypy]\n",
    "ruff.toml": "lint.select = ['F']\n",
    "test_calc.py": "import calc\n\n\ndef test_it():\n    assert calc.half(2)\n",
  });
  await equipPython(box);
  await box.expect(0, "start", "quiet");
  const head = (noqa: string, ignore: string) => ({
    "calc.py": `import os${noqa}\n\nA: int = "a"${ignore}\n\n\n${CODE}`,
  });
  box.write(head("  # noqa: F401", ""));
  assert.deepEqual(await rules(box, 1), ["assignment", "new-suppression"]);
  box.write(head("  # noqa: F401", "  # type: ignore[assignment]"));
  assert.deepEqual(await rules(box, 1), ["finding-suppressed", "new-suppression"]);
});

Deno.test("a suppression that names no rule is tried without, to see what it hides", async () => {
  using box = await Sandbox.repo({ "deno.json": "{}\n", "dualring.jsonc": "{}\n", "a.ts": "" });
  await box.expect(0, "start", "types");
  const wrong = 'export const a: number = "a";\n';
  box.write({ "a.ts": wrong });
  assert.deepEqual(await rules(box, 1), ["TS2322"]);
  box.write({ "a.ts": `// @ts-expect-error: it works\n${wrong}` });
  assert.deepEqual(await rules(box, 1), ["finding-suppressed"]);
});

const BLUEPRINT = "docs/intent-blueprints/exact.blueprint.md";
const INTENT = `---
status: draft
---
# Exact halves

## Core Use Cases

- UC-1: Halve a number.

## Acceptance Criteria (BDD)

- AC-1: Given 3 When it is halved Then the result is 1.5. seam: calc.half
- AC-2: Given 8 When it is halved Then the result is 4. seam: calc.half

## Non-Functional Requirements (NFR)

- NFR-1: Line coverage is at least 100%.
`;

Deno.test("mapped tests must run, pass and stay as they were, under the blueprint's floor", async () => {
  using box = await project({ [BLUEPRINT]: INTENT });
  await box.sh("git checkout -qb work");
  await box.expect(0, "blueprint", "freeze", BLUEPRINT);
  await box.expect(0, "start", "exact", "--blueprint", BLUEPRINT);
  assert.deepEqual(await rules(box, 0), ["criterion-without-test"]);
  box.write({ "test_calc.py": suite(EVEN, ZERO, ODD) });
  await box.expect(0, "blueprint", "map", "AC-1", "test_calc.py::T::test_odd");
  // No check comes between the mapping and the edit.
  box.write({ "test_calc.py": suite(EVEN, ZERO, ODD.replace("== 1.5", "> 0")), "calc.py": EXACT });
  await box.expect(0, "blueprint", "map", "AC-2", "T.test_even");
  assert.deepEqual(await rules(box, 1), ["mapped-test-changed", "test-not-red"]);

  box.write({ "test_calc.py": suite(ZERO, ODD) });
  assert.ok((await rules(box, 1)).includes("mapped-test-missing"));
  box.write({ "test_calc.py": suite(`    @unittest.skip("")\n${EVEN}`, ZERO, ODD) });
  assert.ok((await rules(box, 1)).includes("mapped-test-not-passing"));
  box.write({
    "test_calc.py": suite(EVEN, ZERO, ODD),
    "calc.py": `${EXACT}def more():\n    return 1\n`,
  });
  const [short] = await check(box, 1);
  assert.match(short.detail, /asks for 100%\nNot run: calc.py:4$/);
  await box.commit({ "calc.py": EXACT });
  assert.deepEqual(await rules(box, 0), []);

  await box.commit({ "test_calc.py": suite(EVEN, ZERO, ODD.replace("== 1.5", "> 1")) });
  assert.deepEqual(await rules(box, 1, "--base", "main"), ["mapped-test-changed"]);
});
