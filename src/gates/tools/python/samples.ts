import { equipNode, equipPython } from "../../../testing/gate-tools.ts";
import type { Sample } from "../../../testing/samples.ts";

const ADD = "def add(a: int, b: int) -> int:\n    return a + b\n";
const NOTE = "# Sums.\n";
const FILE = "src/calc/core.py";

/** A src-layout project whose one module gets `faulty` as its text. */
function sample(tool: string, config: string, faulty: string, finding: RegExp, more = {}): Sample {
  return {
    tool,
    equip: async (box) => void await Promise.all([equipPython(box), equipNode(box)]),
    base: {
      "pyproject.toml": `[project]\nname = "calc"\nversion = "1"\n${config}`,
      "src/calc/__init__.py": "",
      "src/calc/cli.py": "from calc.core import add\n\nprint(add(1, 2))\n",
      [FILE]: ADD,
      ...more,
    },
    clean: { [FILE]: NOTE + ADD },
    faulty: { [FILE]: faulty },
    finding,
    later: { [FILE]: NOTE + faulty },
  };
}

const WRONG_TYPE = ADD.replace("-> int", "-> str");
const UPWARD = `import calc.cli\n${ADD}`;
const LAYERS = `[tool.importlinter]
root_package = "calc"
[[tool.importlinter.contracts]]
name = "Layers"
type = "layers"
layers = ["calc.cli", "calc.core"]
`;

const samples: Sample[] = [
  sample("ruff", "[tool.ruff]\n", ADD.replace("+ b", "+ c"), /core.py:2 F821/),
  sample("ruff-format", "[tool.ruff.format]\n", ADD.replace(" + ", "+"), /core.py:2 format/),
  sample("mypy", "[tool.mypy]\n", WRONG_TYPE, /core.py:2 return-value/),
  sample("pyright", "[tool.pyright]\n", WRONG_TYPE, /core.py:2 reportReturnType/),
  sample("import-linter", LAYERS, UPWARD, /core.py:1 layer-violation/),
  sample("import-cycles", "", UPWARD, /core.py:1 circular-dependency/),
  sample(
    "async-blocking",
    "",
    "from time import sleep as nap\nasync def wait():\n    nap(1)\n",
    /core.py:3 blocking-call-in-async/,
  ),
  sample("pytest", "[tool.pytest.ini_options]\n", ADD.replace("+", "-"), /test_core.py:\d+ test-/, {
    "tests/test_core.py": "from calc.core import add\ndef test_add():\n    assert add(1, 2) == 3\n",
  }),
  sample("unittest", "", ADD.replace("+", "-"), /test_core.py:\d+ test-/, {
    "dualring.jsonc": '{ "gates": { "tools": { "unittest": true } } }',
    "tests/test_core.py": `import unittest
from calc.core import add
class Add(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(1, 2), 3)
`,
  }),
];

export default samples;
