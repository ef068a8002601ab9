import { join } from "pathe";
import {
  exists,
  listDirectory,
  readDerived,
  remove,
  stat,
  writeDerived,
} from "../../../system/files.ts";
import { pathArgument } from "../../../system/text.ts";
import { jsonReport } from "../../formats/json.ts";
import { issuesByLine } from "../../formats/lines.ts";
import { configuredThere, type Site } from "../../site.ts";
import type { Call, Tool } from "../../tool.ts";
import { declared, interpreter, pipInstall } from "./environment.ts";

const MYPY_CONFIGS = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"];
const MYPY_SECTION = /^\[(tool\.)?mypy\]/m;
const MYPY_LINE =
  /^(?<file>.+?):(?<line>\d+):(?:(?<column>\d+):)?(?:\d+:\d+:)? error: (?<message>.+?)(?: {2}\[(?<rule>[\w-]+)\])?$/;
const NOT_SHIPPED = /^(tests?|docs?|examples?|(setup|conftest|noxfile|test_.*)\.py)$/;

const MOST_SAMPLED = 40;

const modulesIn = (site: Site, folder: string) =>
  listDirectory(join(site.cwd, folder)).filter(({ name, isFile }) => isFile && name.endsWith(".py"))
    .map(({ name }) => join(folder, name)).sort().slice(0, MOST_SAMPLED);

/** Whether a folder with no `__init__.py` is imported as a package, unlike one of loose scripts. */
function isNamespace(site: Site, name: string): boolean {
  if (!/^\w+$/.test(name) || modulesIn(site, name).length === 0) return false;
  const imported = new RegExp(`^(from|import) ${name}\\b`, "m");
  return [name, ".", "tests"].flatMap((folder) => modulesIn(site, folder))
    .some((file) => imported.test(site.read(file) ?? ""));
}

/** Nothing if the config says what to check. Else the code that ships: all of `.` rarely passes. */
function mypyTargets(site: Site): string[] {
  const config = site.readUp(MYPY_CONFIGS, MYPY_SECTION) ?? "";
  const section = config.split(MYPY_SECTION).at(-1)?.split(/^\[[a-z[]/m)[0] ?? "";
  if (/^\s*(files|packages|modules)\s*=/m.test(section)) return [];
  if (exists(join(site.cwd, "src"))) return ["src"];
  const names = listDirectory(site.cwd).map(({ name }) => name)
    .filter((name) => !NOT_SHIPPED.test(name)).sort();
  const found = names.filter((name) =>
    name.endsWith(".py") || exists(join(site.cwd, name, "__init__.py"))
  );
  const spaces = names.filter((name) => !found.includes(name) && isNamespace(site, name));
  const targets = [...found, ...spaces].map(pathArgument);
  if (spaces.length > 0) return ["--explicit-package-bases", ...targets];
  return targets.length > 0 ? targets : ["."];
}

/** Whether a changed file that ships lies outside what mypy is given. */
function beyondMypy(file: string, site: Site): boolean {
  const [top = ""] = file.slice(site.dir ? site.dir.length + 1 : 0).split("/");
  const targets = mypyTargets(site);
  return targets.length > 0 && !NOT_SHIPPED.test(top) &&
    !targets.some((target) => target === "." || target === pathArgument(top));
}

/**
 * mypy trusts its cache for a file with the same size and second. So the cache goes if a file has
 * been written since the last run without its time moving past that second.
 */
function mypyCache(call: Call): string {
  if (call.root !== call.worktree) return call.temp;
  const [memo, folder] = [join(call.cache, "last.json"), join(call.cache, "mypy")];
  const last = readDerived<{ at: number; files: string[] }>(memo) ?? { at: 0, files: [] };
  const hidden = [...last.files, ...call.files].some((file) => {
    const info = stat(join(call.cwd, file));
    return Number(info?.ctime) >= last.at && Number(info?.mtime) < last.at + 1000;
  });
  if (hidden) remove(folder);
  writeDerived(memo, { at: Date.now(), files: call.files });
  return folder;
}

export const mypy: Tool = {
  name: "mypy",
  kind: "types",
  scope: "project",
  files: /\.pyi?$/,
  adopted: (site) => configuredThere(site, MYPY_CONFIGS, MYPY_SECTION) ?? declared(site, "mypy"),
  program: "mypy",
  install: pipInstall("mypy"),
  configs: MYPY_CONFIGS,
  omits: beyondMypy,
  args: (call) => [
    ...["--no-pretty", "--no-color-output", "--show-column-numbers", "--show-error-codes"],
    ...["--cache-dir", mypyCache(call), ...mypyTargets(call)],
  ],
  statuses: [0, 1, 2],
  parse: ({ stdout, code }) =>
    issuesByLine(stdout, MYPY_LINE, "mypy").map((issue) => ({ ...issue, halts: code === 2 })),
};

interface PyrightReport {
  generalDiagnostics: {
    file: string;
    severity: string;
    message: string;
    rule?: string;
    range?: { start: { line: number; character: number } };
  }[];
}

export const pyright: Tool = {
  name: "pyright",
  kind: "types",
  scope: "project",
  files: /\.pyi?$/,
  adopted: (site) =>
    configuredThere(site, ["pyrightconfig.json"]) ??
      configuredThere(site, ["pyproject.toml"], /^\[tool\.pyright\b/m) ?? declared(site, "pyright"),
  program: "pyright",
  install: pipInstall("pyright"),
  configs: ["pyrightconfig.json", "pyproject.toml"],
  // Its launcher on PyPI would ask the network for a newer version.
  env: { PYRIGHT_PYTHON_IGNORE_WARNINGS: "1" },
  args: (call) => ["--outputjson", ...interpreter(call)?.flatMap((p) => ["--pythonpath", p]) ?? []],
  parse: ({ stdout }) =>
    jsonReport<PyrightReport>(stdout).generalDiagnostics
      .filter(({ severity }) => severity !== "information")
      .map(({ file, severity, message, rule, range }) => ({
        file,
        line: range && range.start.line + 1,
        column: range && range.start.character + 1,
        rule: rule ?? "pyright",
        message,
        warning: severity !== "error",
      })),
};
