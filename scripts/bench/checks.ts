/** What a full check and a typed lint cost, beside the tools run by hand. */
import { join } from "pathe";
import { equipPython, equipWeb } from "../../src/testing/gate-tools.ts";
import { nodeModules } from "../../src/testing/installs.ts";
import { type Files, Sandbox } from "../../src/testing/sandbox.ts";
import { dualring, editOf, hook, pythonModule } from "./repositories.ts";
import { race, type Row, timeOnce } from "./timing.ts";

const MODULES = 20;
const PACKAGES = 20;
const BY_HAND = "ruff check -q --no-cache . && ruff format -q --check --no-cache . && " +
  "mypy . && pytest -q -p no:cacheprovider";

function pythonProject(name: string, folder: string): Files {
  const files: Files = {
    [`${folder}pyproject.toml`]: `[project]\nname = "${name}"\nversion = "1"\n` +
      '[tool.ruff]\n[tool.ruff.format]\n[tool.mypy]\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    [`${folder}${name}/__init__.py`]: "",
  };
  for (let n = 0; n < MODULES; n++) {
    files[`${folder}${name}/m${n}.py`] = pythonModule(n);
    files[`${folder}tests/test_m${n}.py`] =
      `from ${name}.m${n} import value_${n}\n\n\ndef test_value():\n    assert value_${n}() == ${n}\n`;
  }
  return files;
}

/** `check` after a change to the first project's source, and every tool in every project in turn. */
async function checkAndByHand(folders: string[], rounds: number) {
  const projects = folders.map((folder, n) => pythonProject(`app${n}`, folder));
  using box = await Sandbox.repo(
    Object.assign({ ".gitignore": ".*_cache\n__pycache__\n" }, ...projects),
  );
  await equipPython(box);
  const before = (round: number) =>
    box.write({ [`${folders[0]}app0/m0.py`]: `${pythonModule(0)}\n\nROUND = ${round}\n` });
  const script = folders.map((folder) => `(cd ./${folder} && ${BY_HAND})`).join(" && ");
  return await race(box, {
    check: { argv: dualring("check"), before, prints: /mypy.*pytest|pytest.*mypy/ },
    byHand: { argv: ["sh", "-c", `PATH=${box.path(".venv/bin")}:$PATH; ${script}`], before },
  }, rounds);
}

const TYPED_CONFIG = `import ts from "typescript-eslint";
export default [...ts.configs.recommendedTypeChecked, { languageOptions: { parserOptions: { projectService: true } } }];
`;

async function typedLint(rounds: number): Promise<Row[]> {
  const source = (n: number) =>
    `export const value${n} = (text: string): number => text.length + ${n};\n`;
  using box = await Sandbox.repo({
    "dualring.jsonc": "{}\n",
    "package.json": '{ "type": "module", "devDependencies": { "eslint": "*", "eslint_d": "*" } }\n',
    "tsconfig.json": '{ "compilerOptions": { "strict": true }, "include": ["src"] }\n',
    "eslint.config.js": TYPED_CONFIG,
    ...Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`src/m${n}.ts`, source(n)])),
  });
  await equipWeb(
    box,
    await nodeModules(
      "eslint@10.17.0",
      "eslint_d@15.0.3",
      "typescript@6.0.3",
      "typescript-eslint@8.79.0",
    ),
  );
  const tool = (name: string) => join(box.root, "node_modules/.bin", name);
  await timeOnce(box, hook(box, "UserPromptSubmit"));
  try {
    const before = (round: number) => box.write({ "src/m0.ts": source(round) });
    const ms = await race(box, {
      hook: { ...hook(box, "PostToolUse", editOf(box, "src/m0.ts")), before },
      cold: { argv: [tool("eslint"), "src/m0.ts"] },
    }, rounds);
    return [{
      what: "Later edits, typed ESLint through eslint_d",
      value: ms.hook,
      goal: ms.cold / 5,
    }];
  } finally {
    await box.call([tool("eslint_d"), "stop"]);
  }
}

export async function measureChecks(rounds: number): Promise<Row[]> {
  const one = await checkAndByHand([""], rounds);
  const many = await checkAndByHand(
    Array.from({ length: PACKAGES }, (_, n) => `packages/p${n}/`),
    1,
  );
  return [
    { what: "First `check` of a source change", value: one.check, goal: one.byHand },
    { what: "`check`, one package of twenty", value: many.check, goal: many.byHand / 5 },
    ...await typedLint(rounds),
  ];
}
