import { join } from "pathe";
import { which } from "../../../system/which.ts";
import { noReport } from "../../call.ts";
import { jsonReport } from "../../formats/json.ts";
import { issuesByLine } from "../../formats/lines.ts";
import { configured, configuredThere, scripted, type Site } from "../../site.ts";
import type { TestRunner } from "../../tests/run.ts";
import type { Call, Language, Tool } from "../../tool.ts";
import { byFiltering } from "../filters.ts";
import { folderAt } from "../places.ts";
import { compilerIssues } from "./output.ts";

const SOURCES = /\.swift$/;

const toolchain = {
  program: "swift",
  install: "install Swift from https://www.swift.org/install",
  unverified: true,
  adopted: (site: Site) =>
    site.read("Package.swift") === undefined ? undefined : { why: "part of the Swift toolchain" },
} as const;

const swiftFormat: Tool = {
  ...toolchain,
  name: "swift-format",
  kind: "format",
  scope: "file",
  files: SOURCES,
  configs: [".swift-format"],
  program() {
    const [own, swift] = [which("swift-format"), which("swift")];
    return own ? [own] : swift ? [swift, "format"] : undefined;
  },
  adopted: (site) => configured(site, [".swift-format"]) ?? scripted(site, /swift[ -]format\b/),
  ...byFiltering(
    (file) => ["format", "--assume-filename", file],
    (stderr) => issuesByLine(stderr, /:(?<line>\d+):\d+: error: (?<message>.+)/, "syntax"),
  ),
  fix: (file) => ["format", "--in-place", file],
};

interface Violation {
  file: string | null;
  line: number | null;
  character: number | null;
  rule_id: string;
  reason: string;
  severity: string;
}

const swiftlint: Tool = {
  name: "swiftlint",
  kind: "lint",
  scope: "file",
  files: SOURCES,
  program: "swiftlint",
  install: "brew install swiftlint",
  configs: [".swiftlint.yml"],
  unverified: true,
  adopted: (site) => configuredThere(site, [".swiftlint.yml"]) ?? scripted(site, /swiftlint/),
  async examine(call) {
    const output = await call.exec(
      ["lint", "--quiet", "--no-cache", "--force-exclude", "--reporter", "json", ...call.files],
    );
    if (output.stderr.includes("No lintable files found")) return [];
    if (!output.stdout.trimStart().startsWith("[")) throw noReport("swiftlint", output);
    return jsonReport<Violation[]>(output.stdout).map((found) => ({
      file: found.file ?? "",
      line: found.line ?? 0,
      column: found.character ?? 0,
      rule: found.rule_id,
      message: found.reason,
      warning: found.severity !== "Error",
    }));
  },
  unusedRules: /^unused_/,
};

/** SwiftPM records absolute paths, so a scratch checkout's build is of no use to the next. */
const buildFolder = (
  call: Call,
) => ["--scratch-path", join(call.root === call.worktree ? call.cache : call.temp, "build")];

const swiftBuild: Tool = {
  ...toolchain,
  name: "swift-build",
  kind: "types",
  scope: "project",
  files: SOURCES,
  args: (call) => ["build", ...buildFolder(call), "-Xswiftc", "-strict-concurrency=complete"],
  parse({ code, stdout, stderr }) {
    const issues = compilerIssues(`${stdout}\n${stderr}`);
    return code === 0 || issues.some(({ warning }) => !warning) ? issues : undefined;
  },
};

const swiftTest: TestRunner = {
  ...toolchain,
  name: "swift-test",
  async run(call) {
    const { runSwiftTests } = await import("./testing.ts");
    return await runSwiftTests(call, buildFolder(call));
  },
};

const swift: Language = {
  name: "Swift",
  sources: SOURCES,
  markers: ["Package.swift"],
  inputs: /(^|\/)Package\.resolved$/,
  tests: /(^|\/)Tests\/.*\.swift$/,
  harness: /(^|\/)Package(@swift-[\d.]+)?\.swift$/,
  links: (site) => ({
    needs: [...site.read("Package.swift")?.matchAll(/\.package\([^)]*path:\s*"([^"]+)"/g) ?? []]
      .map(([, path = ""]) => folderAt(site.dir, path)),
  }),
  tools: [swiftFormat, swiftlint, swiftBuild],
  runners: [swiftTest],
};

export default swift;
