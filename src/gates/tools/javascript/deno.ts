import { extname, join, relative } from "pathe";
import { writeAtomic } from "../../../system/files.ts";
import { issuesIn } from "../../examine.ts";
import { jsonReport } from "../../formats/json.ts";
import { unformatted } from "../../formats/lines.ts";
import { folderOf, inFolder, scripted, type Site } from "../../site.ts";
import type { Adoption, Call, Issue, Tool } from "../../tool.ts";
import { DENO_CONFIGS, lenient, SOURCES } from "./project.ts";

export interface DenoConfig {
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

export const tasksOf = (site: Site): Record<string, string> => commandsOf(configAt(site));

export function commandsOf({ tasks }: Partial<DenoConfig>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tasks ?? {})
      .map(([name, task]) => [name, typeof task === "string" ? task : task.command ?? ""]),
  );
}

const asksFor = (site: Site, verb: string) =>
  configAt(site)[verb] !== undefined ||
  Object.values(tasksOf(site)).join().includes(`deno ${verb}`);

/** Deno's tools belong to a folder with a deno.json. Beside a package.json they must be asked for. */
export function toolchain(site: Site, verb: string): Adoption | undefined {
  const path = site.findUp([...DENO_CONFIGS, "package.json"]);
  if (path === undefined || path.endsWith("package.json")) return undefined;
  const shared = site.readAt(inFolder(folderOf(path), "package.json")) !== undefined;
  return shared && !asksFor(site, verb) ? undefined : { why: `part of Deno, by ${path}` };
}

const PLACE = /^\s+at (file:\/\/\S+):(\d+):(\d+)$/m;

/** The diagnostics that Deno prints as a headline, some lines, and the place. */
export function placedErrors(text: string): Issue[] {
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

export const shared = {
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

const MOST_UNPARSED = 8;

/** Deno writes its lockfile as it resolves imports, so it gets a copy. */
export function lockFlags(call: Call): string[] {
  if (call.findUp(DENO_CONFIGS, /"lock"\s*:/)) return [];
  const lock = call.readUp(["deno.lock"]);
  if (lock === undefined) return ["--no-lock"];
  writeAtomic(join(call.temp, "deno.lock"), lock);
  return [`--lock=${join(call.temp, "deno.lock")}`];
}

export const denoCheck: Tool = {
  ...shared,
  name: "deno-check",
  kind: "types",
  scope: "project",
  files: SOURCES,
  adopted: (site) => toolchain(site, "check"),
  parse: ({ stderr }) => placedErrors(stderr),
  // Deno stops at a file that does not parse, so the check goes on without that file.
  async examine(call) {
    // A project that runs its tests unchecked does not keep them well typed.
    const unchecked = /deno test.*--no-check/.test(Object.values(tasksOf(call)).join("\n"));
    const args = ["check", "--quiet", ...lockFlags(call), "."];
    if (unchecked) args.push("!**/*_test.*", "!**/*.test.*");
    const unparsed = new Map<string, Issue>();
    for (;;) {
      const issues = await issuesIn(denoCheck, await call.exec(args), call);
      const stops = issues.filter(({ rule }) => rule === "syntax");
      if (stops.length === 0) return [...unparsed.values(), ...issues];
      const stuck = unparsed.size >= MOST_UNPARSED || stops.some(({ file }) => unparsed.has(file));
      for (const stop of stops) unparsed.set(stop.file, { ...stop, halts: stuck });
      if (stuck) return [...unparsed.values()];
      args.push(
        ...stops.map(({ file }) => `!./${relative(`/${call.dir}`, `/${call.relative(file)}`)}`),
      );
    }
  },
};
