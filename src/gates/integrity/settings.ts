import { basename } from "pathe";
import { lines } from "../../system/text.ts";
import { dialectOf } from "./code/tokens.ts";
import { dataOf, iniSection, isTable, mavenPlugin, type Sections } from "./manifests.ts";

/** A tool's part of a file that it shares with others; `undefined` if the file is its own. */
export function toolSections(tool: string, path: string): Sections | undefined {
  const name = tool.replace("import-linter", "importlinter");
  const deno = [tool === "deno-lint" ? "lint" : "compilerOptions", "exclude"];
  return new Map<string, Sections>([
    ["pyproject.toml", [`tool.${name}`]],
    ["setup.cfg", [iniSection(name)]],
    ["tox.ini", [iniSection(name)]],
    ["package.json", [`${name}Config`, `${name}Ignore`]],
    ["deno.json", deno],
    ["deno.jsonc", deno],
    ["Cargo.toml", ["lints", "workspace.lints"]],
    ["go.mod", []],
    ["pom.xml", [mavenPlugin(name)]],
  ]).get(basename(path));
}

const leavesOf = (value: unknown, path: string): string[] =>
  Array.isArray(value)
    ? value.flatMap((item) => leavesOf(item, path))
    : isTable(value)
    ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key))
    : [`${path} = ${value}`];

/** The lines of an INI or YAML file, or of a script, each under the headings that lead to it. */
function outline(path: string, text: string): string[] {
  const above: { indent: number; key: string }[] = [];
  return lines(text).flatMap((row) => {
    const said = row.replace(/(^|\s)(#|\/\/).*/, "").replace(/["']|,\s*$/g, "").trim();
    if (!/\w|\*/.test(said)) return [];
    const indent = said.startsWith("[") && !dialectOf(path) ? -1 : row.search(/[^\s-]/);
    while ((above.at(-1)?.indent ?? -2) >= indent) above.pop();
    const keys = above.map(({ key }) => key);
    above.push({ indent, key: said.replace(/\s*[:=].*/, "") });
    if (/[:=[{(]$/.test(said) || indent < 0) return [];
    return [...keys, said.replace(/^- /, "= ").replace(/\s*[:=]\s*/, " = ")].join(".");
  });
}

/** A config as a set of statements, each `key.key = value`. */
function settingsOf(path: string, text: string): Set<string> {
  const data = /\.(toml|jsonc?)$|rc$/.test(path) ? dataOf(path, text) : undefined;
  return new Set(data ? leavesOf(data, "") : outline(path, text));
}

const EXCEPTS = /ignore|exclu|disable|allow|skip|suppress/i;
const OFF = /= \W*(off|0|false|allow|none|warn(ing)?|basic)\W*$/i;
const SCOPE = /^(tool\.\w+\.|\[mypy\]\.)?(include|files|packages) = /;
const CHECKS =
  /select|enable|rules|lints|strict|check|report|warn|disallow|(^|\.)no[A-Z_]|forbidden|contracts|<module/;
const ENABLES = /select|enable|forbidden|contracts|<module|= (true|error|deny|forbid|2|strict)$/i;

/** The settings by which one version of a config checks less than another. */
export function relaxations(path: string, before: string, after: string): string[] {
  const [old, now] = [settingsOf(path, before), settingsOf(path, after)];
  const excepts = (setting: string) =>
    /ignore$/.test(path) ||
    EXCEPTS.test(
      setting.split(" = ")[0]?.replace(/disallow|_ignores|allow(Js|Imp|Syn)/gi, "") ?? "",
    );
  const added = [...now.difference(old)].filter((setting) =>
    excepts(setting) ? !/= false$/i.test(setting) : OFF.test(setting) && CHECKS.test(setting)
  );
  const key = (setting: string) => setting.split(" = ")[0];
  const restated = new Set([...now.difference(old)].map(key));
  const dropped = [...old.difference(now)].filter((setting) =>
    !excepts(setting) && CHECKS.test(setting) && ENABLES.test(setting) &&
    !restated.has(key(setting))
  );
  const scope = (all: Set<string>) => new Set([...all].filter((setting) => SCOPE.test(setting)));
  const narrowed = scope(old).size === 0 ? scope(now) : [];
  dropped.push(...scope(now).size > 0 ? scope(old).difference(now) : []);
  return [...added, ...narrowed, ...dropped.map((setting) => `no longer ${setting}`)];
}
