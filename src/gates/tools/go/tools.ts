import { join } from "pathe";
import { readText } from "../../../system/files.ts";
import { noReport } from "../../call.ts";
import { issuesByLine } from "../../formats/lines.ts";
import { configured, scripted } from "../../site.ts";
import type { Issue, Tool } from "../../tool.ts";
import { byFiltering } from "../filters.ts";
import { vulnerability } from "../security/vulnerability.ts";
import { compileErrors, GO_FILES, goCommand } from "./module.ts";

/** The objects of a stream of indented JSON documents. */
const documents = <T>(text: string): T[] =>
  [...text.matchAll(/^\{\n[^]*?^\}/gm)].map(([json]) => JSON.parse(json));

export const gofmt: Tool = {
  name: "gofmt",
  kind: "format",
  scope: "file",
  files: GO_FILES,
  program: "gofmt",
  install: goCommand.install,
  bare: true,
  adopted: () => ({ why: "part of the Go toolchain" }),
  ...byFiltering(
    () => [],
    (stderr) =>
      issuesByLine(stderr, /^<standard input>:(?<line>\d+):\d+: (?<message>.+)/, "syntax"),
  ),
  fix: (file) => ["-w", file],
};

export const goBuild: Tool = {
  ...goCommand,
  name: "go-build",
  kind: "types",
  scope: "project",
  files: GO_FILES,
  async examine(call) {
    const output = await call.exec(["build", "-o", "/dev/null", "./..."]);
    const issues = compileErrors(output.stderr);
    const onlyTests = /no (non-test Go files|packages to build)/.test(output.stderr);
    if (output.code === 0 || issues.length > 0 || onlyTests) return issues;
    throw noReport("go build", output);
  },
};

type VetReport = Record<string, Record<string, { posn: string; message: string }[] | object>>;

export const goVet: Tool = {
  ...goCommand,
  name: "go-vet",
  kind: "lint",
  scope: "project",
  files: GO_FILES,
  after: ["go-build"],
  args: () => ["vet", "-json", "./..."],
  parse({ stdout, stderr }) {
    const found = documents<VetReport>(`${stdout}\n${stderr}`).flatMap(Object.values)
      .flatMap((analysers) => Object.entries(analysers))
      .flatMap(([rule, issues]) =>
        (Array.isArray(issues) ? issues : []).map(({ posn, message }): Issue => {
          const [, file = "", line, column] = /^(.*):(\d+):(\d+)$/.exec(posn) ?? [];
          return { file, line: Number(line ?? 0), column: Number(column ?? 0), rule, message };
        })
      );
    return [...found, ...compileErrors(stderr)];
  },
};

interface LintReport {
  Issues: {
    FromLinter: string;
    Text: string;
    Severity?: string;
    Pos: { Filename: string; Line: number; Column: number };
  }[] | null;
}

const GOLANGCI = ["yml", "yaml", "toml", "json"].map((ending) => `.golangci.${ending}`);

export const golangciLint: Tool = {
  name: "golangci-lint",
  kind: "lint",
  scope: "project",
  files: GO_FILES,
  program: "golangci-lint",
  install: "go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@latest",
  configs: GOLANGCI,
  after: ["go-vet"],
  adopted: (site) =>
    goCommand.adopted(site) && (configured(site, GOLANGCI) ?? scripted(site, /golangci-lint/)),
  async examine(call) {
    const report = join(call.temp, "report.json");
    const lint = (format: string[]) =>
      call.exec([
        ...["run", ...format, "--fix=false", "--allow-parallel-runners", "--issues-exit-code=0"],
        ...["--max-issues-per-linter=0", "--max-same-issues=0", "--uniq-by-line=false"],
        ...["--new=false", "--new-from-rev="],
      ], {
        // Cached issues keep the path of the checkout that they were found in.
        env: { GOLANGCI_LINT_CACHE: call.root === call.worktree ? call.cache : call.temp },
      });
    let output = await lint([
      `--output.json.path=${report}`,
      "--path-mode=abs",
      "--new-from-merge-base=",
    ]);
    if (output.stderr.includes("unknown flag")) {
      output = await lint([`--out-format=json:${report}`]);
    }
    const text = readText(report);
    if (output.code !== 0 || !text) throw noReport("golangci-lint", output);
    return ((JSON.parse(text) as LintReport).Issues ?? []).map((issue) => ({
      file: issue.Pos.Filename,
      line: issue.Pos.Line,
      column: issue.Pos.Column,
      rule: issue.FromLinter,
      message: issue.Text,
      warning: /^(warning|info|low|minor)$/i.test(issue.Severity ?? ""),
    }));
  },
};

interface VulnMessage {
  config?: object;
  osv?: { id: string; summary?: string };
  finding?: { osv: string; fixed_version?: string; trace: { module: string; function?: string }[] };
}

export const govulncheck: Tool = {
  name: "govulncheck",
  kind: "security",
  scope: "project",
  files: /(^|\/)go\.(mod|sum)$/,
  program: "govulncheck",
  install: "go install golang.org/x/vuln/cmd/govulncheck@latest",
  network: true,
  narrow: true,
  adopted: goCommand.adopted,
  args: () => ["-format=json", "./..."],
  statuses: [0],
  parse({ stdout }) {
    const messages = documents<VulnMessage>(stdout);
    if (!messages[0]?.config) return undefined;
    const findings = messages.flatMap(({ finding }) => finding ?? []);
    return [...Map.groupBy(findings, ({ osv }) => osv)].map(([id, same]) => {
      const called = same.some(({ trace }) => trace[0]?.function);
      return vulnerability({
        file: "go.mod",
        id,
        name: `${same[0]?.trace[0]?.module}, whose faulty code is ${called ? "" : "not "}called,`,
        title: messages.find(({ osv }) => osv?.id === id)?.osv?.summary,
        fixed: same[0]?.fixed_version,
        minor: !called,
      });
    });
  },
};
