import { basename, join, resolve } from "pathe";
import type { Config } from "../config/schema.ts";
import type { CustomGate } from "../config/sections/gates.ts";
import { exists, readText, signature } from "../system/files.ts";
import { pathMatcher } from "../system/globs.ts";
import type { RunResult } from "../system/process.ts";
import { shellCommand, shellWord } from "../system/text.ts";
import { noReport } from "./call.ts";
import { issuesByLine } from "./formats/lines.ts";
import { sarifIssues } from "./formats/sarif.ts";
import type { Call, Issue, Language, Tool } from "./tool.ts";
import { modulesBins } from "./tools/javascript/project.ts";
import { pythonBins, pythonEnv } from "./tools/python/environment.ts";

/** A shell's statuses for a command that is not there or cannot be executed. */
const NOT_STARTED = [126, 127];

function argvOf({ command }: CustomGate, files: readonly string[], report: string): string[] {
  if (typeof command !== "string") {
    return command.flatMap((word) =>
      word === "{files}" ? files : word.replaceAll("{report}", () => report)
    );
  }
  const fill = (_: string, __: string, name: string) =>
    name === "files" ? shellCommand(files) : shellWord(report);
  return ["sh", "-c", command.replace(/(["']?)\{(files|report)\}\1/g, fill)];
}

/** The failure as a whole, and each line of the output that names a place in the tree. */
function exitIssues(name: string, output: RunResult, call: Call): Issue[] {
  if (output.code === 0) return [];
  const said = `${output.stdout}\n${output.stderr}`.trim();
  const located = issuesByLine(said, /^(?<file>[^\s:]+):(?<line>\d+):(\d+:)? ?(?<message>.+)/, name)
    .filter(({ file }) => exists(resolve(call.cwd, file)));
  const message = `${name} failed\n${said.slice(-1200)}`.trim();
  return [{ file: "", rule: name, message, coarse: true }, ...located];
}

async function reportIssues(gate: CustomGate, text: string): Promise<Issue[]> {
  if (gate.format === "sarif") return sarifIssues(text);
  const { junitCases } = await import("./formats/junit.ts");
  return junitCases(text).filter(({ outcome }) => outcome === "failed").map((test) => ({
    file: test.file,
    line: test.line,
    rule: "test-failure",
    message: `${[test.classname, test.name].filter(Boolean).join(" ")} fails\n${test.message}`,
    coarse: true,
  }));
}

async function examineWith(gate: CustomGate, call: Call): Promise<Issue[]> {
  const takesFiles = String(gate.command).includes("{files}");
  if (takesFiles && call.files.length === 0) return [];
  const report = gate.report ? resolve(call.cwd, gate.report) : join(call.temp, "report");
  const stale = signature(report);
  const output = await call.exec([], { program: argvOf(gate, call.files, report) });
  if (NOT_STARTED.includes(output.code) || output.code > 128) throw noReport(gate.name, output);
  if (gate.format === "exit") return exitIssues(gate.name, output, call);
  const text = signature(report) === stale ? output.stdout : readText(report) ?? "";
  const issues = await reportIssues(gate, text).catch(() => undefined);
  if (issues && output.code === 0) return issues;
  // A command that fails with warnings alone treats them as errors.
  if (issues?.[0]) {
    return issues.some(({ warning }) => !warning)
      ? issues
      : issues.map((issue) => ({ ...issue, warning: false }));
  }
  throw noReport(`${gate.name} gave no ${gate.format} report that explains its result. It`, output);
}

const toolOf = (gate: CustomGate): Tool => ({
  name: gate.name,
  kind: "custom",
  scope: gate.fast ? "file" : "repository",
  files: { test: pathMatcher(gate.files) },
  adopted: () => ({ why: "defined in dualring.jsonc" }),
  program: () => [],
  install: `install what the command of ${gate.name} in dualring.jsonc starts`,
  configs: [gate.command].flat().flatMap((text) => text.split(/[\s"']+/)).map((word) =>
    basename(word)
  ),
  advisory: gate.advisory,
  timeoutSeconds: gate.timeoutSeconds,
  examine: (call) => examineWith(gate, call),
});

/** The project's own gates. Their commands find the root's virtualenv and `node_modules`. */
export const customLanguage = (config: Config): Language => ({
  name: "custom",
  sources: /$^/,
  markers: [],
  bins: (site) => [...pythonBins(site), ...modulesBins(site)],
  env: pythonEnv,
  tools: config.gates.custom.map(toolOf),
});
