import { basename, join } from "pathe";
import { exists } from "../../../system/files.ts";
import { lines } from "../../../system/text.ts";
import { jsonReport } from "../../formats/json.ts";
import { configuredThere } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { nodeProgram, npmInstall, SOURCES } from "./project.ts";

const CONFIGS = ["js", "cjs", "mjs", "json"].map((ending) => `.dependency-cruiser.${ending}`);

interface Violation {
  from: string;
  to: string;
  rule: { name: string; severity: string };
  cycle?: (string | { name: string })[];
}

export const dependencyCruiser: Tool = {
  name: "dependency-cruiser",
  kind: "architecture",
  scope: "project",
  files: SOURCES,
  adopted: (site) => configuredThere(site, CONFIGS),
  program: nodeProgram("depcruise", "dependency-cruiser"),
  install: npmInstall("dependency-cruiser"),
  configs: CONFIGS,
  args(call) {
    const usual = ["src", "lib", "app", "apps", "packages"].filter((f) =>
      exists(join(call.cwd, f))
    );
    const config = CONFIGS.find((name) => call.read(name) !== undefined) ?? "";
    return ["--config", config, "--output-type", "json", ...usual.length > 0 ? usual : ["."]];
  },
  parse: ({ stdout }, call) =>
    jsonReport<{ summary: { violations: Violation[] } }>(stdout).summary.violations
      .filter(({ rule }) => rule.severity !== "ignore").map(({ from, to, rule, cycle }) => {
        const stem = basename(to).replace(/\..*/, "");
        const path = cycle?.map((step) => typeof step === "string" ? step : step.name).join(" > ");
        return {
          file: from,
          line: 1 + lines(call.read(from) ?? "")
            .findIndex((row) => /\b(from|import|require)\b/.test(row) && row.includes(stem)),
          rule: rule.name,
          message: from === to ? "breaks the rule" : `may not import ${to}\n${path ?? ""}`,
          warning: rule.severity !== "error",
        };
      }),
};
