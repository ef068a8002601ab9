import { jsonReport } from "../../formats/json.ts";
import { unformatted } from "../../formats/lines.ts";
import { configuredThere, type Site } from "../../site.ts";
import type { Call, Issue, Tool } from "../../tool.ts";
import { inScripts, lenient, nodeProgram, npmInstall } from "./project.ts";

const CONFIGS = ["biome.json", "biome.jsonc"];
const REPORT = ["--reporter=json", "--max-diagnostics=none", "--no-errors-on-unmatched"];

interface Diagnostic {
  severity: string;
  category: string;
  message: unknown;
  description?: string;
  /** Older versions give a file object and byte offsets. */
  location?: {
    path?: string | { file: string };
    start?: { line: number; column: number };
    span?: [number, number] | null;
  };
}

function issuesOf(stdout: string, call: Call): Issue[] {
  const strict = inScripts(call, /biome .*--error-on-warnings/) !== undefined;
  return jsonReport<{ diagnostics: Diagnostic[] }>(stdout).diagnostics
    .filter(({ category }) => /^(lint|parse|format|suppressions)/.test(category))
    .map(({ severity, category, message, description, location: { path, start, span } = {} }) => {
      const file = typeof path === "object" ? path.file : path ?? "";
      if (category === "format") return unformatted(file);
      const before = span && new TextEncoder().encode(call.read(file)).subarray(0, span[0]);
      return {
        file,
        line: before ? before.filter((byte) => byte === 10).length + 1 : start?.line,
        column: start?.column,
        rule: category.replace(/^lint\//, ""),
        message: description ?? String(message),
        warning: !/error|fatal/.test(severity) && !(strict && severity === "warning"),
      };
    });
}

function adoptedFor(site: Site, part: string) {
  const config = lenient<Record<string, { enabled?: boolean }>>(
    site.readUp(CONFIGS),
  );
  return config[part]?.enabled === false ? undefined : configuredThere(site, CONFIGS);
}

const shared = {
  scope: "file",
  files: /\.([cm]?[jt]sx?|jsonc?|css|graphql)$/,
  program: nodeProgram("biome", "@biomejs/biome"),
  install: npmInstall("@biomejs/biome"),
  configs: CONFIGS,
} as const;

export const biome: Tool = {
  ...shared,
  name: "biome",
  kind: "lint",
  adopted: (site) => adoptedFor(site, "linter"),
  args: ({ files }) => ["lint", ...REPORT, ...files],
  parse: ({ stdout }, call) => issuesOf(stdout, call),
  unusedRules: /noUnused|useConst$|useImportType$/,
};

export const biomeFormat: Tool = {
  ...shared,
  name: "biome-format",
  kind: "format",
  adopted(site) {
    const found = adoptedFor(site, "formatter");
    const own = site.findUp(CONFIGS, /"formatter"/) ?? inScripts(site, /biome (format|check|ci)/);
    return found && { ...found, tentative: !own };
  },
  args: ({ files }) => ["format", ...REPORT, ...files],
  // It follows a syntax error with a `format` diagnostic, which would hide the cause.
  parse: ({ stdout }, call) =>
    issuesOf(stdout, call).sort((a, b) =>
      Number(a.rule === "format") - Number(b.rule === "format")
    ),
  stdin: (file) => ["format", `--stdin-file-path=${file}`],
  fix: (file) => ["format", "--write", file],
};
