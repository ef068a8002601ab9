import assert from "node:assert/strict";
import { join } from "pathe";
import { equipNode, equipPython, pythonTools, runSuiteIn } from "../../../testing/gate-tools.ts";
import { virtualenv } from "../../../testing/installs.ts";
import { prompted } from "../../../testing/sample.ts";
import { gateIn } from "../../../testing/samples.ts";
import { Sandbox } from "../../../testing/sandbox.ts";

const ADD = "def add(a: int, b: int) -> int:\n    return a + b\n";
const TEST = "from calc import add\ndef test_add():\n    assert add(1, 2) == 3\n";

Deno.test("a sub-package's own config and inactive virtualenv judge its files", async () => {
  using box = await Sandbox.repo({
    "dualring.jsonc": "{}",
    ".gitignore": ".venv\n",
    "top.py": "",
    "api/pyproject.toml": '[tool.ruff]\nfix = true\nlint.select = ["T20", "F401"]\n',
    "api/app.py": "",
  });
  Deno.symlinkSync(await pythonTools(), box.path("api/.venv"));
  box.script("ruff", "exit 99");
  const agent = await prompted(box);
  assert.ok((await agent.write("top.py", "print(1)\n")).silent);
  assert.match((await agent.write("api/app.py", "import os\n\nprint(1)\n")).agent, /app.py:3 T201/);
  assert.match(box.read("api/app.py"), /import os/, "the config's fix = true rewrote the file");
});

Deno.test("a first or a stricter config does not make old code a new fault", async () => {
  using box = await Sandbox.repo({ "a.py": "print(1)\n" });
  await equipPython(box);
  box.write({ "ruff.toml": 'lint.select = ["T20"]\n', "a.py": "a = 1\nprint(1)\n" });
  assert.equal((await gateIn(box, "ruff")).code, 0);
  await box.commit();
  box.write({ "ruff.toml": "lint.select = [\n" });
  assert.deepEqual((await gateIn(box, "ruff")).places, [":0 tool-broken"]);
});

Deno.test("in a uv workspace with editable installs, the base's own code runs at the base", async () => {
  const member = (name: string, more = "") =>
    `[project]\nname = "${name}"\nversion = "1"\n${more}
[build-system]\nrequires = ["uv_build>=0.14,<0.15"]\nbuild-backend = "uv_build"\n`;
  using box = await Sandbox.repo({
    ".gitignore": ".venv\nuv.lock\n",
    "pyproject.toml": '[tool.uv.workspace]\nmembers = ["calc", "app"]\n',
    "calc/pyproject.toml": member("calc"),
    "calc/src/calc/__init__.py": ADD,
    "calc/src/calc/py.typed": "",
    "app/pyproject.toml": member(
      "app",
      'dependencies = ["calc"]\n[tool.uv.sources]\ncalc.workspace = true\n[tool.pyright]\n',
    ),
    "app/src/app/__init__.py": "from calc import add\nTHREE: int = add(1, 2)\n",
    "app/tests/test_app.py": `import unittest, app
class App(unittest.TestCase):
    def test_three(self):
        self.assertEqual(app.THREE, 3)
`,
  });
  const tools = await pythonTools();
  await equipNode(box);
  box.script("pyright", `exec ${tools}/bin/pyright "$@"`);
  await box.sh(`${tools}/bin/uv sync -q --offline --all-packages --python ${tools}/bin/python`);
  box.write({ "calc/src/calc/__init__.py": "def add(a: int, b: int) -> str:\n    return ''\n" });
  assert.deepEqual((await gateIn(box, "unittest")).places, [
    "app/tests/test_app.py:4 test-failure",
  ]);
  assert.match((await gateIn(box, "pyright")).places.join(), /app\/__init__.py:2 reportAssign/);
});

Deno.test("the virtualenv that Poetry keeps outside the project is found", async () => {
  using box = await Sandbox.repo({
    "pyproject.toml": "[tool.poetry]\npackage-mode = false\n[tool.ruff]\n",
    "a.py": "",
  });
  const bin = join(await virtualenv("poetry==2.5.4"), "bin");
  const made = await box.sh(`${bin}/poetry env use -q ${bin}/python; ${bin}/poetry env info -p`, {
    env: { PATH: `${bin}:/usr/bin:/bin` },
  });
  Deno.symlinkSync(join(await pythonTools(), "bin/ruff"), join(made, "bin/ruff"));
  const [ruff] = (await box.expect(0, "gate", "list", "--json")).json.gates;
  assert.equal(ruff.program, join(made, "bin/ruff"));
});

Deno.test("pytest fails the check when nothing is collected, collecting errs or it ends early", async () => {
  using box = await Sandbox.repo({ "pytest.ini": "", "calc.py": ADD, "tests/test_calc.py": TEST });
  await equipPython(box);
  const broken = "sed -i s/+/-/ calc.py";
  const changes = [
    `${broken}; echo 'collect_ignore = ["tests"]' > conftest.py`,
    "echo 'import nothing' >> calc.py",
    "echo 'import os; os._exit(0)' >> calc.py",
    'sed -i \'s/return a + b/__import__("pytest").exit("done", 0)/\' calc.py',
  ];
  for (const change of changes) {
    await box.sh(`git checkout -q .; rm -f conftest.py; ${change}`);
    const { code, output } = await gateIn(box, "pytest");
    assert.equal(code, 1, `${change}\n${output}`);
  }
});

Deno.test("pytest gives ids, outcomes and line coverage with no plugin installed", async () => {
  using box = await Sandbox.repo({
    "tests/test_calc.py": `import pytest\n${TEST}
class TestMore:
    @pytest.mark.parametrize("n", ["a::b"])
    def test_skip(self, n): pytest.skip("no")
    @pytest.mark.xfail
    def test_known(self): assert 0
`,
  });
  await equipPython(box);
  box.write({ "calc.py": `${ADD}def unused():\n    return 0\n` });
  const run = await runSuiteIn(box, { coverage: ["calc.py"] });
  assert.deepEqual(run.tests.map(({ id, outcome }) => `${id} ${outcome}`), [
    "tests/test_calc.py::test_add passed",
    "tests/test_calc.py::TestMore::test_skip[a::b] skipped",
    "tests/test_calc.py::TestMore::test_known expected-failure",
  ]);
  assert.deepEqual(run.coverage, { "calc.py": { covered: [1, 2, 3], missed: [4] } });
  const only = run.tests.slice(1, 2);
  assert.deepEqual((await runSuiteIn(box, { only })).tests, only);
});

Deno.test("unittest finds tests in folders that are no packages, and a failing set-up fails each", async () => {
  const suite = (more = "") =>
    `import unittest\nclass Case(unittest.TestCase):\n${more}    def test_it(self): pass\n`;
  using box = await Sandbox.repo({
    "tests/unit/test_same.py": suite(),
    "tests/slow/test_same.py": suite("    @classmethod\n    def setUpClass(cls): 1 / 0\n"),
    "tests/test_bad.py": "import nothing\n",
    "dualring.jsonc": '{ "gates": { "tools": { "unittest": true } } }',
  });
  await equipPython(box);
  box.write({ "calc.py": ADD });
  const run = await runSuiteIn(box, {});
  assert.deepEqual(run.tests.map(({ id, outcome }) => `${id} ${outcome}`), [
    "tests/slow/test_same.py::Case::test_it failed",
    "tests/unit/test_same.py::Case::test_it passed",
  ], run.problem);
  assert.deepEqual(run.errors.map(({ file }) => file), ["tests/test_bad.py"]);
});

Deno.test("Django's tests run with its settings and a test database", async () => {
  using box = await Sandbox.repo({ ".gitignore": ".venv\n" });
  Deno.symlinkSync(await virtualenv("django==5.2.7"), box.path(".venv"));
  await box.sh(".venv/bin/django-admin startproject shop .");
  const tests = (count: number) =>
    `from django.contrib.auth.models import User
from django.test import TestCase
class Users(TestCase):
    def test_none(self):
        self.assertEqual(User.objects.count(), ${count})
`;
  await box.commit({ "shop/tests.py": tests(0) });
  box.write({ "shop/tests.py": tests(1) });
  assert.deepEqual((await gateIn(box, "unittest")).places, ["shop/tests.py:5 test-failure"]);
});
