import { join } from "pathe";
import { lines } from "../../../system/text.ts";
import { jsonReport } from "../../formats/json.ts";
import { configuredThere, type Site } from "../../site.ts";
import type { Issue, Tool } from "../../tool.ts";
import ANALYSES from "./dualring_analyses.py" with { type: "text" };
import { interpreter, lendModule, pipInstall } from "./environment.ts";

const CONFIGS = [".importlinter", ".importlinter.ini", "setup.cfg", "pyproject.toml"];
const CONTRACT = /^\[importlinter:contract:|^\[\[tool\.importlinter\.contracts\]\]/m;

function fileOf(site: Site, module: string): string {
  const path = module.replaceAll(".", "/");
  return ["", "src/"].flatMap((top) => [`${top}${path}.py`, `${top}${path}/__init__.py`])
    .find((file) => site.read(file) !== undefined) ?? "";
}

/** Each import in the chains that break a contract. A contract that shows none stands by itself. */
function brokenContracts(stdout: string, site: Site): Issue[] {
  const rows = lines(stdout.split(/^Broken contracts\n-+$/m)[1] ?? "");
  const issues: Issue[] = [];
  let contract = "";
  for (const [at, row] of rows.entries()) {
    if (/^-{2,}$/.test(rows[at + 1] ?? "")) contract = row;
    const [, from = "", to, line] = /([\w.]+) -> ([\w.]+) \(l\.\s*(\d+|\?)/.exec(row) ?? [];
    if (!to) continue;
    const message = `${from} imports ${to}, which breaks the contract "${contract}"`;
    issues.push({
      file: fileOf(site, from),
      line: Number(line) || 0,
      rule: "layer-violation",
      message,
    });
  }
  const silent = [...stdout.matchAll(/^(.+) BROKEN\b/gm)].map(([, name]) => name)
    .filter((name) => !issues.some(({ message }) => message.endsWith(`"${name}"`)));
  return [
    ...new Map(issues.map((issue) => [issue.message, issue])).values(),
    ...silent.map((name) => ({
      file: "",
      rule: "layer-violation",
      message: `The contract "${name}" is broken\n${rows.join("\n")}`,
      coarse: true,
    })),
  ];
}

export const importLinter: Tool = {
  name: "import-linter",
  kind: "architecture",
  scope: "project",
  files: /\.py$/,
  adopted: (site) => configuredThere(site, CONFIGS, CONTRACT),
  program: "lint-imports",
  install: pipInstall("import-linter"),
  configs: CONFIGS,
  env: { COLUMNS: "1000" },
  args(call) {
    const config = call.findUp(CONFIGS, CONTRACT);
    return ["--no-cache", ...config ? ["--config", join(call.root, config)] : []];
  },
  parse: ({ stdout }, call) => brokenContracts(stdout, call),
};

/** An analysis of our own, on the syntax trees that the project's interpreter makes. */
const analysis = (name: string) =>
  ({
    name,
    kind: "architecture",
    files: /\.py$/,
    adopted: () => ({ why: "built in", tentative: true }),
    program: interpreter,
    install: "install Python 3",
    narrow: true,
    bare: true,
    args: (call) => [
      "-I",
      join(lendModule(call, "dualring_analyses", ANALYSES), "dualring_analyses.py"),
      name,
      ...name === "async-blocking" ? call.files : [],
    ],
    parse: ({ stdout }) =>
      jsonReport<Issue[]>(stdout).map((issue) => ({ ...issue, contestable: true })),
  }) satisfies Partial<Tool>;

export const importCycles: Tool = { ...analysis("import-cycles"), scope: "project" };

export const asyncBlocking: Tool = {
  ...analysis("async-blocking"),
  scope: "file",
  checkOnly: true,
};
