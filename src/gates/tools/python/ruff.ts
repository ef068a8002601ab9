import { jsonReport } from "../../formats/json.ts";
import { issuesByLine, unformatted } from "../../formats/lines.ts";
import { configured, scripted, type Site } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { declared, pipInstall } from "./environment.ts";

const OWN_CONFIGS = ["ruff.toml", ".ruff.toml"];
const COMMON = ["--no-cache", "--force-exclude"];
const CHECK = ["check", ...COMMON, "--no-fix", "--no-fix-only", "--output-format=json"];

interface Diagnostic {
  code: string | null;
  filename: string;
  message: string;
  location: { row: number; column: number } | null;
  fix: { message: string | null } | null;
}

const adopted = (site: Site) =>
  configured(site, OWN_CONFIGS) ?? configured(site, ["pyproject.toml"], /^\s*\[+tool\.ruff\b/m) ??
    declared(site, "ruff") ?? scripted(site, /ruff check|id: ["']?ruff(-check)?["']?\s*(#.*)?$/);

const shared = {
  scope: "file",
  files: /\.(pyi?|ipynb)$/,
  program: "ruff",
  bare: true,
  install: pipInstall("ruff"),
  configs: [...OWN_CONFIGS, "pyproject.toml"],
} as const;

export const ruff: Tool = {
  ...shared,
  name: "ruff",
  kind: "lint",
  adopted,
  args: ({ files }) => [...CHECK, ...files],
  stdin: (file) => [...CHECK, "--stdin-filename", file],
  parse: ({ stdout }) =>
    jsonReport<Diagnostic[]>(stdout).map(({ code, filename, message, location, fix }) => ({
      file: filename,
      line: location?.row,
      column: location?.column,
      rule: code ?? "invalid-syntax",
      message,
      suggestion: fix?.message ?? undefined,
    })),
  unusedRules:
    /^(F401|F841|F842|ARG00\d|B007|RUF059|RUF100|TC00[1-3]|TCH00[1-3]|PYI0(18|46|47|49))$/,
};

export const ruffFormat: Tool = {
  ...shared,
  name: "ruff-format",
  kind: "format",
  adopted(site) {
    const own = configured(site, OWN_CONFIGS, /^\s*(\[format\]|format\.)/m) ??
      configured(site, ["pyproject.toml"], /^\s*(\[tool\.ruff\.format\]|format\.[\w-]+\s*=)/m) ??
      scripted(site, /ruff[ -]format/, ["pyproject.toml", "tox.ini", "noxfile.py"]);
    if (own || !adopted(site) || declared(site, "black")) return own;
    return { why: "ruff is adopted, if it leaves the base unchanged", tentative: true };
  },
  args: ({ files }) => ["format", ...COMMON, "--diff", ...files],
  statuses: [0, 1, 2],
  parse: ({ stdout, stderr }) => [
    ...[...stdout.matchAll(/^--- (.+?)(?::cell \d+)?\n\+\+\+ .+\n@@ -(\d+).*\n((?: .*\r?\n)*)/gm)]
      .map(([, file = "", start, same = ""]) =>
        unformatted(file, Number(start) + same.split("\n").length - 1)
      ),
    ...issuesByLine(
      stderr,
      /^error: Failed to parse (?<file>.+?):(?<line>\d+):\d+: (?<message>.+)/,
      "invalid-syntax",
    ),
  ],
  stdin: (file) => ["format", ...COMMON, "--stdin-filename", file],
  fix: (file) => ["format", file],
};
