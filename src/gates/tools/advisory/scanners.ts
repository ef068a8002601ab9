import { join } from "pathe";
import { exists } from "../../../system/files.ts";
import { jsonReport } from "../../formats/json.ts";
import { configured, configuredThere, scripted, type Site } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { dependedOn, npmInstall } from "../javascript/project.ts";
import { pipInstall } from "../python/environment.ts";

const shared = { scope: "file", checkOnly: true, advisory: true, narrow: true } as const;

const SEMGREP = [".semgrep.yml", ".semgrep.yaml", "semgrep.yml", "semgrep.yaml"];
const semgrepRules = (site: Site) =>
  [...SEMGREP, ".semgrep"].filter((name) =>
    name === ".semgrep" ? exists(join(site.root, name)) : site.findUp([name]) === name
  );

interface SemgrepReport {
  results: {
    check_id: string;
    path: string;
    start: { line: number };
    extra: { message: string };
  }[];
}

/** Only local rules run by default: `--config auto` would send the project's address away. */
export const semgrep: Tool = {
  ...shared,
  name: "semgrep",
  kind: "security",
  files: /^(?!.*\.(md|rst|txt|lock|png|jpe?g|gif|svg|ico|pdf|woff2?)$)/,
  program: "semgrep",
  install: pipInstall("semgrep"),
  configs: SEMGREP,
  adopted: (site) => semgrepRules(site).map((name) => ({ why: `configured in ${name}` }))[0],
  args: (call) => [
    ...["scan", "--json", "--quiet", "--metrics=off", "--disable-version-check"],
    ...semgrepRules(call).map((name) => `--config=${name}`),
    ...call.files,
  ],
  parse: ({ stdout }) =>
    jsonReport<SemgrepReport>(stdout).results.map(({ check_id, path, start, extra }) => (
      { file: path, line: start.line, rule: `semgrep:${check_id}`, message: extra.message }
    )),
};

const VALE = [".vale.ini", "_vale.ini"];

type ValeReport = Record<
  string,
  { Check: string; Line: number; Span: number[]; Message: string }[]
>;

export const vale: Tool = {
  ...shared,
  name: "vale",
  kind: "lint",
  files: /\.(mdx?|markdown|rst|adoc|txt|html|org)$/,
  program: "vale",
  install: "brew install vale",
  configs: VALE,
  adopted: (site) => configuredThere(site, VALE),
  args: ({ files }) => ["--output=JSON", "--no-exit", ...files],
  statuses: [0],
  parse: ({ stdout }) =>
    Object.entries(jsonReport<ValeReport>(stdout)).flatMap(([file, alerts]) =>
      alerts.map(({ Check, Line, Span, Message }) => (
        { file, line: Line, column: Span[0], rule: `vale:${Check}`, message: Message }
      ))
    ),
};

interface TrivyReport {
  SchemaVersion: number;
  Results?: {
    Target: string;
    Licenses?: {
      Severity: string;
      Category: string;
      PkgName: string;
      FilePath: string;
      Name: string;
    }[];
  }[];
}

export const trivyLicense: Tool = {
  name: "trivy-license",
  kind: "security",
  scope: "repository",
  advisory: true,
  narrow: true,
  files:
    /(^|\/)([^/]+\.lock(file)?|package-lock\.json|pnpm-lock\.yaml|go\.mod|pom\.xml|requirements\.txt)$/,
  program: "trivy",
  install: "brew install trivy",
  configs: ["trivy.yaml", ".trivyignore"],
  // As variables, these are no error to a version that does not know them.
  env: { TRIVY_DISABLE_TELEMETRY: "true", TRIVY_SKIP_VERSION_CHECK: "true" },
  adopted: (site) =>
    configured(site, ["trivy.yaml"], /licen[cs]e/) ?? scripted(site, /trivy .*license/),
  args: () => [
    ...["fs", "--scanners=license", "--format=json", "--output=", "--exit-code=0", "--quiet"],
    ...["--offline-scan", "--skip-dirs=.dualring", "--cache-backend=memory", "."],
  ],
  statuses: [0],
  parse: ({ stdout }) =>
    (jsonReport<TrivyReport>(stdout).Results ?? []).flatMap(({ Target, Licenses = [] }) =>
      // Trivy lists every licence, and rates those that ask no more than a notice as low.
      Licenses.filter(({ Severity }) => Severity !== "LOW").map((found) => ({
        file: found.FilePath || Target,
        rule: `license:${found.Name}`,
        message: `${found.PkgName} is under ${found.Name} (${found.Category})`,
      }))
    ),
};

const CHECKOV = [".checkov.yaml", ".checkov.yml"];

interface CheckovReport {
  results?: {
    failed_checks: {
      check_id: string;
      check_name: string;
      file_abs_path: string;
      file_line_range: number[];
      resource: string;
    }[];
  };
}

export const checkov: Tool = {
  ...shared,
  name: "checkov",
  kind: "security",
  files: /\.(tf|bicep|template|ya?ml|tf\.json)$|(^|[/.])Dockerfile[^/]*$/i,
  program: "checkov",
  install: pipInstall("checkov"),
  configs: CHECKOV,
  env: { CKV_SKIP_PACKAGE_UPDATE_CHECK: "true" },
  adopted: (site) => configuredThere(site, CHECKOV) ?? scripted(site, /checkov/),
  args: ({ files }) => [
    ...["--output=json", "--quiet", "--compact", "--soft-fail", "--skip-download"],
    ...files.map((file) => `--file=${file}`),
  ],
  parse: ({ stdout }) =>
    [jsonReport<CheckovReport | CheckovReport[]>(stdout)].flat()
      .flatMap(({ results }) => results?.failed_checks ?? []).map((check) => ({
        file: check.file_abs_path,
        line: check.file_line_range[0],
        rule: `checkov:${check.check_id}`,
        message: `${check.check_name}\n${check.resource}`,
      })),
};

interface Antipattern {
  antipattern: string;
  file: string;
  line?: number;
  snippet: string;
  name?: string;
  description: string;
}

export const impeccable: Tool = {
  ...shared,
  name: "impeccable",
  kind: "lint",
  files: /\.(html?|css|scss|[jt]sx|vue|svelte|astro)$/,
  program: "impeccable",
  install: npmInstall("impeccable"),
  env: { IMPECCABLE_NO_TELEMETRY: "1", IMPECCABLE_NO_UPDATE_CHECK: "1" },
  adopted: (site) =>
    dependedOn(site, "impeccable") ?? configured(site, [".impeccable/config.json"]),
  args: ({ files, cwd }) => ["detect", "--json", ...files.map((file) => join(cwd, file))],
  statuses: [0, 2],
  parse: ({ stdout }) =>
    jsonReport<Antipattern[]>(stdout).map((
      { antipattern, file, line, snippet, name, description },
    ) => ({
      file,
      line,
      rule: `impeccable:${antipattern}`,
      message: `${name ?? antipattern}: ${snippet}`,
      suggestion: description,
    })),
};
