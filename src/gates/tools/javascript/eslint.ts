import { jsonReport } from "../../formats/json.ts";
import { configuredThere } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { inScripts, keyed, nodeProgram, npmInstall, scriptNames } from "./project.ts";

const CONFIGS = [
  ...scriptNames("eslint.config"),
  ...["", ".js", ".cjs", ".json", ".yml", ".yaml"].map((ending) => `.eslintrc${ending}`),
];

interface FileReport {
  filePath: string;
  messages: {
    ruleId: string | null;
    severity: number;
    fatal?: boolean;
    message: string;
    line?: number;
    column?: number;
  }[];
}

export const eslint: Tool = {
  name: "eslint",
  kind: "lint",
  scope: "file",
  files: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  adopted: (site) => configuredThere(site, CONFIGS) ?? keyed(site, "eslintConfig"),
  program: nodeProgram("eslint"),
  resident: "eslint_d",
  install: npmInstall("eslint"),
  configs: CONFIGS,
  crossFile: true,
  args: ({ files }) => ["--format=json", "--no-error-on-unmatched-pattern", ...files],
  stdin: (file) => ["--format=json", "--stdin", "--stdin-filename", file],
  parse({ stdout }, call) {
    const strict = inScripts(call, /--max-warnings[= ]0\b/) !== undefined;
    return jsonReport<FileReport[]>(stdout).flatMap(({ filePath, messages }) =>
      // A message without a line says that the file is ignored.
      messages.filter(({ line, fatal }) => line || fatal).map((found) => ({
        file: filePath,
        line: found.line,
        column: found.column,
        rule: found.ruleId ?? (found.fatal ? "syntax" : "unused-directive"),
        message: found.message,
        warning: found.severity < 2 && !strict,
      }))
    );
  },
  unusedRules: /unused|^prefer-const$|no-useless-assignment|consistent-type-imports/,
};
