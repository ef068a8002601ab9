import { issuesIn } from "../../examine.ts";
import { issuesByLine, unformatted } from "../../formats/lines.ts";
import { configuredThere, folderOf, type Site } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import {
  dependedOn,
  inScripts,
  keyed,
  lenient,
  type Manifest,
  nodeProgram,
  npmInstall,
  scriptNames,
  SOURCES,
} from "./project.ts";

const CONFIGS = [
  ...["", ".json", ".json5", ".yml", ".yaml", ".toml"].map((ending) => `.prettierrc${ending}`),
  ...scriptNames(".prettierrc"),
  ...scriptNames("prettier.config"),
];

/** The paths and globs that a script gives Prettier, a list for each time that it starts it. */
const targetsIn = (script: string): string[][] =>
  [...script.matchAll(/\bprettier\s([^&|;]*)/g)].map(([, rest = ""]) =>
    rest.replace(/--(config|ignore-path|log-?level|plugin|cache-\w+|parser) \S+/g, "").split(/\s+/)
      .map((word) => word.replace(/^["']|["']$/g, "")).filter((word) => /^[^-!]/.test(word))
  );

/** Leaves out pages and data that the project's own scripts keep Prettier away from. */
async function inScope(files: string[], site: Site): Promise<string[]> {
  if (files.every((file) => SOURCES.test(file))) return files;
  const { scripts = {} } = lenient<Manifest>(site.read("package.json"));
  const runs = Object.values(scripts).flatMap(targetsIn);
  if (runs.length === 0 || runs.some((run) => !run[0] || run.some((one) => /^\.\/?$/.test(one)))) {
    return files;
  }
  const named = (await import("../../../system/globs.ts")).pathMatcher(runs.flat());
  return files.filter((file) => SOURCES.test(file) || named(file));
}

export const prettier: Tool = {
  name: "prettier",
  kind: "format",
  scope: "file",
  files: /\.([cm]?[jt]sx?|vue|jsonc?|css|scss|less|html|mdx?|ya?ml|graphql)$/,
  adopted(site) {
    const own = configuredThere(site, CONFIGS) ?? keyed(site, "prettier") ??
      inScripts(site, /\bprettier\s/);
    const found = own ?? dependedOn(site, "prettier");
    // It reads an ignore file only in the folder where it runs.
    const ignores = found && site.findUp([".prettierignore"]);
    return found && { ...found, tentative: !own, ...ignores && { dir: folderOf(ignores) } };
  },
  program: nodeProgram("prettier"),
  install: npmInstall("prettier"),
  configs: CONFIGS,
  statuses: [0, 1, 2],
  parse: ({ stdout, stderr }, call) => [
    ...stdout.split("\n").filter((file) => file && call.read(file) !== undefined)
      .map((file) => unformatted(file)),
    ...issuesByLine(
      stderr,
      /^\[error\] (?<file>.+?): (?<message>\w*SyntaxError: .+?)(?: \((?<line>\d+):\d+\))?$/,
      "syntax",
    ),
  ],
  async examine(call) {
    const files = await inScope([...call.files], call);
    if (files.length === 0) return [];
    const output = await call.exec(["--list-different", "--ignore-unknown", ...files]);
    return await issuesIn(prettier, output, call);
  },
  stdin: (file) => ["--stdin-filepath", file],
  fix: (file) => ["--write", file],
};
