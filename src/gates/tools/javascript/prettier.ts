import { issuesByLine, unformatted } from "../../formats/lines.ts";
import { configuredThere, folderOf } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { dependedOn, inScripts, keyed, nodeProgram, npmInstall, scriptNames } from "./project.ts";

const CONFIGS = [
  ...["", ".json", ".json5", ".yml", ".yaml", ".toml"].map((ending) => `.prettierrc${ending}`),
  ...scriptNames(".prettierrc"),
  ...scriptNames("prettier.config"),
];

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
  args: ({ files }) => ["--list-different", "--ignore-unknown", ...files],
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
  stdin: (file) => ["--stdin-filepath", file],
  fix: (file) => ["--write", file],
};
