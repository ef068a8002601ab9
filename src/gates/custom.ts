import { basename, join, resolve } from "pathe";
import type { Config } from "../config/schema.ts";
import type { CustomGate } from "../config/sections/gates.ts";
import { couldNotRun } from "../system/errors.ts";
import { exists, readText, signature } from "../system/files.ts";
import { pathMatcher } from "../system/globs.ts";
import type { RunResult } from "../system/process.ts";
import { lines, shellCommand, shellWord } from "../system/text.ts";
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

const PLACED = /^(?<file>[^:]+):(?<line>\d+):(\d+:)? ?(?<message>.+)/;
const MOST_OUTPUT = 1200;

/** Any output can precede a colon, and the system refuses to look some names up. */
const isFileName = (text: string) => !/[^/]{80}|[^]{1000}|\p{Cc}/u.test(text);

/** The failure as a whole, and each line of the output that names a place in the tree. */
function exitIssues(name: string, output: RunResult, call: Call): Issue[] {
  if (output.code === 0) return [];
  const said = `${output.stdout}\n${output.stderr}`.trim();
  const rest: string[] = [];
  const located = lines(said).flatMap((row) => {
    const found = issuesByLine(row, PLACED, name)
      .filter(({ file }) => isFileName(file) && exists(resolve(call.cwd, file)));
    if (found.length === 0) rest.push(row);
    return found;
  });
  // The whole is not shown beside its parts, so the last of them carries the other output.
  const last = located.at(-1);
  if (last) last.message += `\n${rest.join("\n").slice(-MOST_OUTPUT)}`;
  const message = `${name} failed\n${said.slice(-MOST_OUTPUT)}`.trim();
  return [{ file: "", rule: name, message, coarse: true, summary: true }, ...located];
}

async function readReport(gate: CustomGate, text: string) {
  if (gate.format === "sarif") return { issues: sarifIssues(text), idle: false };
  const cases = (await import("./formats/junit.ts")).junitCases(text);
  const issues: Issue[] = cases.filter(({ outcome }) => outcome === "failed").map((test) => ({
    file: test.file,
    line: test.line,
    rule: "test-failure",
    message: `${[test.classname, test.name].filter(Boolean).join(" ")} fails\n${test.message}`,
    coarse: true,
  }));
  return { issues, idle: cases.every(({ outcome }) => outcome === "skipped") };
}

async function examineWith(gate: CustomGate, call: Call): Promise<Issue[]> {
  const takesFiles = String(gate.command).includes("{files}");
  if (takesFiles && call.files.length === 0) return [];
  const isNew = (path: string) =>
    exists(resolve(call.worktree, path)) && !exists(resolve(call.root, path));
  const lacking = scriptsOf(gate).filter(isFileName).find(isNew);
  // Failing for want of its script would excuse every failure of the change.
  if (lacking) throw couldNotRun(`it has no ${lacking}`);
  const report = gate.report ? resolve(call.cwd, gate.report) : join(call.temp, "report");
  const stale = signature(report);
  const output = await call.exec([], { program: argvOf(gate, call.files, report) });
  if (NOT_STARTED.includes(output.code) || output.code > 128) throw noReport(gate.name, output);
  if (gate.format === "exit") return exitIssues(gate.name, output, call);
  const text = signature(report) === stale ? output.stdout : readText(report) ?? "";
  const { issues, idle } = await readReport(gate, text).catch(() => undefined) ?? {};
  // A command that picks tests by the changed files may rightly find none.
  if (idle && output.code === 0 && !takesFiles) {
    throw couldNotRun(`${gate.name} ran no test`, "make its command run the tests that it is for");
  }
  if (issues && output.code === 0) return issues;
  // A command that fails with warnings alone treats them as errors.
  if (issues?.[0]) {
    return issues.some(({ warning }) => !warning)
      ? issues
      : issues.map((issue) => ({ ...issue, warning: false }));
  }
  throw noReport(`${gate.name} gave no ${gate.format} report that explains its result. It`, output);
}

const INTERPRETER = /^((ba|z|da)?sh|python[\d.]*|node|deno|bun|ruby|perl|run)$/;

/** The files that a command runs. One that it only reads is what it judges, not how. */
function scriptsOf({ command }: CustomGate): string[] {
  const steps = [command].flat().join(" ").split(/[;&|(\n]+/);
  return steps.flatMap((step) => {
    const words = step.split(/[\s"']+/).filter((word) => word && !/^(-|!$|\w+=)/.test(word));
    return words.filter((word) => !INTERPRETER.test(word)).slice(0, 1);
  });
}

const toolOf = (gate: CustomGate): Tool => ({
  name: gate.name,
  kind: "custom",
  scope: gate.fast ? "file" : "repository",
  files: { test: pathMatcher(gate.files) },
  adopted: () => ({ why: "defined in dualring.jsonc" }),
  program: () => [],
  install: `install what the command of ${gate.name} in dualring.jsonc starts`,
  configs: scriptsOf(gate).map((path) => basename(path)),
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
