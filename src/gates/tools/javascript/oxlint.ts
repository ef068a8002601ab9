import { issuesIn } from "../../examine.ts";
import { jsonReport } from "../../formats/json.ts";
import { configuredThere } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { dependedOn, inScripts, nodeProgram, npmInstall } from "./project.ts";

const CONFIGS = [".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts"];

interface Diagnostic {
  message: string;
  code?: string;
  severity: string;
  help?: string;
  filename: string;
  labels: { span: { line: number; column: number } }[];
}

export const oxlint: Tool = {
  name: "oxlint",
  kind: "lint",
  scope: "file",
  files: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  adopted: (site) => configuredThere(site, CONFIGS) ?? dependedOn(site, "oxlint"),
  program: nodeProgram("oxlint"),
  install: npmInstall("oxlint"),
  configs: CONFIGS,
  args: ({ files }) => ["--format=json", ...files],
  // With every file ignored it fails, in the versions that have no flag against that.
  async examine(call) {
    const output = await call.exec(oxlint.args?.(call) ?? []);
    const none = /No files found to lint/.test(output.stdout + output.stderr);
    return none ? [] : await issuesIn(oxlint, output, call);
  },
  parse({ stdout }, call) {
    const strict = inScripts(call, /oxlint.*(--deny-warnings|--max-warnings[= ]0\b)/) !== undefined;
    return jsonReport<{ diagnostics: Diagnostic[] }>(stdout).diagnostics.map((found) => ({
      file: found.filename,
      line: found.labels[0]?.span.line,
      column: found.labels[0]?.span.column,
      rule: found.code?.replace(/^(.+)\((.+)\)$/, "$1/$2") ?? "syntax",
      message: found.message,
      suggestion: found.help,
      warning: found.severity !== "error" && !strict,
    }));
  },
  unusedRules: /no-unused-(vars|private)|prefer-const$/,
};
