import { join } from "pathe";
import { exists, readText, writeAtomic } from "../../../system/files.ts";
import { pathArgument } from "../../../system/text.ts";
import { noReport } from "../../call.ts";
import { configured, scripted } from "../../site.ts";
import type { Issue, Tool } from "../../tool.ts";
import { sourcesUnder } from "../builds.ts";
import { dependedOn, npmInstall } from "../javascript/project.ts";
import { BACKEND, changedSpecs, CLIENT_FILES, SPEC_FILES } from "./specs.ts";

const shared = { kind: "contract", scope: "repository", advisory: true, narrow: true } as const;

/** How far down a repository is searched for a frontend and a backend. */
const DEPTH = 4;

export const apiContract: Tool = {
  ...shared,
  name: "api-contract",
  files: { test: (path) => SPEC_FILES.test(path) || CLIENT_FILES.test(path) },
  comparesBase: true,
  adopted(site) {
    const files = sourcesUnder(site.root, "", DEPTH);
    const server = files.find((path) =>
      BACKEND.test(path) || (SPEC_FILES.test(path) && /openapi|swagger/i.test(path))
    );
    const client = files.find((path) => /(^|\/)package\.json$/.test(path));
    return server && client ? { why: `built in, for ${client} and ${server}` } : undefined;
  },
  examine: async (call) => (await import("./contract.ts")).apiContract(call),
};

const RULESETS = ["yaml", "yml", "json", "js", "mjs"].map((ending) => `.spectral.${ending}`);

interface SpectralResult {
  code: string;
  message: string;
  source?: string;
  range: { start: { line: number } };
}

export const spectral: Tool = {
  ...shared,
  name: "spectral",
  files: SPEC_FILES,
  program: "spectral",
  install: npmInstall("@stoplight/spectral-cli"),
  configs: RULESETS,
  adopted: (site) => configured(site, RULESETS) ?? dependedOn(site, "@stoplight/spectral-cli"),
  async examine(call) {
    const specs = changedSpecs(call.root, call.files);
    if (specs.length === 0) return [];
    const [standard, report] = [join(call.temp, "oas.yaml"), join(call.temp, "report.json")];
    writeAtomic(standard, "extends: spectral:oas\n");
    const output = await call.exec([
      ...[
        "lint",
        "--format=json",
        `--output=${report}`,
        `--ruleset=${call.findUp(RULESETS) ?? standard}`,
      ],
      ...specs.map(pathArgument),
    ]);
    const text = readText(report);
    if (!text) throw noReport("spectral", output);
    return (JSON.parse(text) as SpectralResult[]).map(({ code, message, source = "", range }) => (
      { file: source, line: range.start.line + 1, rule: `spectral:${code}`, message }
    ));
  },
};

const OASDIFF = ["yaml", "yml", "json", "toml"].flatMap((
  end,
) => [`.oasdiff.${end}`, `oasdiff.${end}`]);

interface Break {
  id: string;
  text: string;
  operation?: string;
  path?: string;
  revisionSource?: { line?: number };
}

export const oasdiff: Tool = {
  ...shared,
  name: "oasdiff",
  files: SPEC_FILES,
  program: "oasdiff",
  install: "go install github.com/oasdiff/oasdiff@latest",
  configs: OASDIFF,
  comparesBase: true,
  env: { OASDIFF_NO_TELEMETRY: "1" },
  adopted: (site) => configured(site, OASDIFF) ?? scripted(site, /oasdiff/),
  async examine(call) {
    const issues: Issue[] = [];
    for (const file of changedSpecs(call.root, call.files)) {
      const old = join(await call.baseRoot(), file);
      if (!exists(old)) continue;
      const output = await call.exec(["breaking", "--format=json", old, join(call.root, file)]);
      if (!output.stdout.startsWith("[")) throw noReport("oasdiff", output);
      for (
        const { id, text, operation, path, revisionSource } of JSON.parse(output.stdout) as Break[]
      ) {
        const message = path ? `${operation} ${path}: ${text}` : text;
        issues.push({ file, line: revisionSource?.line, rule: `oasdiff:${id}`, message });
      }
    }
    return issues;
  },
};
