import { extname, join } from "pathe";
import { readText } from "../../../system/files.ts";
import { pathArgument } from "../../../system/text.ts";
import { jsonReport } from "../../formats/json.ts";
import { unformatted } from "../../formats/lines.ts";
import { folderOf, inFolder, scripted, type Site } from "../../site.ts";
import type { TestCall, TestRunner } from "../../tests/run.ts";
import type { Adoption, Issue, Tool } from "../../tool.ts";
import { DENO_CONFIGS, lenient, SOURCES } from "./project.ts";

interface DenoConfig {
  tasks: Record<string, string | { command?: string }>;
  test: { permissions?: unknown };
  [key: string]: unknown;
}

interface LintReport {
  diagnostics: {
    filename: string;
    range: { start: { line: number; col: number } };
    message: string;
    code: string;
    hint: string | null;
  }[];
  errors: { file_path: string; message: string }[];
}

const configAt = (site: Site) => lenient<DenoConfig>(site.readUp(DENO_CONFIGS));

function tasksOf(site: Site): Record<string, string> {
  return Object.fromEntries(
    Object.entries(configAt(site).tasks ?? {})
      .map(([name, task]) => [name, typeof task === "string" ? task : task.command ?? ""]),
  );
}

const asksFor = (site: Site, verb: string) =>
  configAt(site)[verb] !== undefined ||
  Object.values(tasksOf(site)).join().includes(`deno ${verb}`);

/** Deno's tools belong to a folder with a deno.json. Beside a package.json they must be asked for. */
function toolchain(site: Site, verb: string): Adoption | undefined {
  const path = site.findUp([...DENO_CONFIGS, "package.json"]);
  if (path === undefined || path.endsWith("package.json")) return undefined;
  const shared = site.readAt(inFolder(folderOf(path), "package.json")) !== undefined;
  return shared && !asksFor(site, verb) ? undefined : { why: `part of Deno, by ${path}` };
}

const PLACE = /^\s+at (file:\/\/\S+):(\d+):(\d+)$/m;

/** The diagnostics that Deno prints as a headline, some lines, and the place. */
function placedErrors(text: string): Issue[] {
  return text.split(/^(?=TS\d+ \[|error: |\s*SyntaxError: )/m).flatMap((block) => {
    const [, file, line, column] = PLACE.exec(block) ?? [];
    const [, code, message] = /^\s*(?:(TS\d+) \[\w+\]: |error: |(?=SyntaxError))(.+)/.exec(block) ??
      [];
    // A download that failed says nothing about the code.
    if (!file || !message || /error sending request|failed to load|dns error/i.test(block)) {
      return [];
    }
    return { file, line: Number(line), column: Number(column), rule: code ?? "syntax", message };
  });
}

const shared = {
  program: "deno",
  install: "npm install -g deno",
  configs: DENO_CONFIGS,
} as const;

const extension = (file: string) => `--ext=${extname(file).slice(1)}`;

export const denoLint: Tool = {
  ...shared,
  name: "deno-lint",
  kind: "lint",
  scope: "file",
  files: SOURCES,
  adopted: (site) => toolchain(site, "lint"),
  args: ({ files }) => ["lint", "--json", "--permit-no-files", ...files],
  stdin: (file) => ["lint", "--json", extension(file), "-"],
  parse({ stdout }) {
    const { diagnostics, errors } = jsonReport<LintReport>(stdout);
    return [
      ...diagnostics.map(({ filename, range, message, code, hint }) => ({
        file: filename,
        line: range.start.line,
        column: range.start.col + 1,
        rule: code,
        message,
        suggestion: hint ?? undefined,
      })),
      ...errors.map(({ file_path, message }) => ({
        file: file_path,
        line: Number(PLACE.exec(message)?.[2] ?? 0),
        rule: "syntax",
        message,
      })),
    ];
  },
  unusedRules:
    /^(no-unused-\w+|ban-unused-ignore|prefer-const|require-await|verbatim-module-syntax)$/,
};

export const denoFormat: Tool = {
  ...shared,
  name: "deno-fmt",
  kind: "format",
  scope: "file",
  files: /\.([cm]?[jt]sx?|jsonc?|md|css|scss|less|html|ya?ml)$/,
  adopted(site) {
    const found = toolchain(site, "fmt");
    return found && { ...found, tentative: !asksFor(site, "fmt") && !scripted(site, /deno fmt/) };
  },
  args: ({ files }) => ["fmt", "--check", "--permit-no-files", ...files],
  parse: ({ stderr }) => [
    ...[...stderr.matchAll(/^from (.+):\n(?: *(\d+) \|)?/gm)]
      .map(([, file = "", line]) => unformatted(file, Number(line ?? 0))),
    ...[...stderr.matchAll(/^Error checking: (.+)\n\s*(.+)/gm)]
      .map(([, file = "", message = ""]) => ({ file, rule: "syntax", message })),
  ],
  stdin: (file) => ["fmt", extension(file), "-"],
  fix: (file) => ["fmt", file],
};

export const denoCheck: Tool = {
  ...shared,
  name: "deno-check",
  kind: "types",
  scope: "project",
  files: SOURCES,
  adopted: (site) => toolchain(site, "check"),
  args(call) {
    // A project that runs its tests unchecked does not keep them well typed.
    const unchecked = /deno test.*--no-check/.test(Object.values(tasksOf(call)).join("\n"));
    return ["check", "--quiet", ".", ...unchecked ? ["!**/*_test.*", "!**/*.test.*"] : []];
  },
  parse: ({ stderr }) => placedErrors(stderr),
};

/** Whether arguments after `deno task NAME` reach a `deno test`. */
function endsInDenoTest(tasks: Record<string, string>, name: string, depth = 0): boolean {
  const last = tasks[name]?.split(/&&|\|\||;/).at(-1) ?? "";
  const next = /deno task (?:-\S+ )*(\S+)/.exec(last)?.[1];
  if (/--watch|--junit-path|\||\s--\s/.test(last) || depth > 5) return false;
  return next ? endsInDenoTest(tasks, next, depth + 1) : /\bdeno test\b/.test(last);
}

function testCommand(call: TestCall): string[] {
  const own = DENO_CONFIGS.some((name) => call.read(name)?.includes('"tasks"'));
  if (own && endsInDenoTest(tasksOf(call), "test")) return ["task", "--quiet", "test"];
  const files = new Set(call.only?.map(({ file }) => join(call.root, file)));
  return [
    ...["test", "--no-check", "--permit-no-files", configAt(call).test?.permissions ? "-P" : "-A"],
    ...call.nested.length > 0 ? [`--ignore=${call.nested.join()}`] : [],
    ...files.size > 0 ? files : call.folders.map(pathArgument),
  ];
}

export const denoTest: TestRunner = {
  ...shared,
  name: "deno-test",
  separator: " > ",
  adopted: (site) => toolchain(site, "test"),
  async run(call) {
    const { junitCases } = await import("../../formats/junit.ts");
    const { lcovCoverage } = await import("../../formats/lcov.ts");
    const [report, profile] = [join(call.temp, "junit.xml"), join(call.temp, "coverage")];
    // Deno refuses the flag twice, and a task may give it already.
    const measures = call.coverage && !/--coverage\b/.test(tasksOf(call).test ?? "");
    const { stdout, stderr } = await call.exec([
      ...testCommand(call),
      `--junit-path=${report}`,
      ...measures ? [`--coverage=${profile}`] : [],
    ]);
    const xml = readText(report);
    const errors = [...stdout.matchAll(/^(\S.*) \(uncaught error\)\n(error: .+)/gm)]
      .map(([, file = "", message = ""]) => ({ file, message }));
    if (!xml) {
      const unloaded = placedErrors(stderr).map(({ file, message }) => ({ file, message }));
      const empty = /No test modules found/.test(stderr);
      return { tests: [], errors: [...errors, ...unloaded], complete: empty };
    }
    const lcov = readText(join(profile, "lcov.info"));
    return {
      // A test that a helper registers has the helper as its class, and its own file as its suite.
      tests: junitCases(xml).map(({ suites, classname, name, line, outcome, message }) => {
        const file = suites[0] ?? classname;
        const local = /^\w+:/.test(file) && !file.startsWith("file:") ? "" : file;
        return { file: local, name, line: file === classname ? line : undefined, outcome, message };
      }),
      errors,
      complete: true,
      coverage: lcov === undefined ? undefined : lcovCoverage(lcov),
    };
  },
};
