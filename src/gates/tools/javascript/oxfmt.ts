import { unformatted } from "../../formats/lines.ts";
import { configuredThere } from "../../site.ts";
import type { Tool } from "../../tool.ts";
import { inScripts, nodeProgram, npmInstall } from "./project.ts";

const CONFIGS = [".oxfmtrc.json", ".oxfmtrc.jsonc", "oxfmt.config.ts"];
const SYNTAX_ERROR = /^\s*[x×] (.+)\n\s*[,╭][-─]\[(.+?):(\d+):\d+\]/gm;

export const oxfmt: Tool = {
  name: "oxfmt",
  kind: "format",
  scope: "file",
  files: /\.([cm]?[jt]sx?|vue|jsonc?|css|scss|less|html|mdx?|ya?ml|graphql)$/,
  adopted: (site) => configuredThere(site, CONFIGS) ?? inScripts(site, /\boxfmt\b/),
  program: nodeProgram("oxfmt"),
  install: npmInstall("oxfmt"),
  configs: CONFIGS,
  args: ({ files }) => ["--list-different", "--no-error-on-unmatched-pattern", ...files],
  statuses: [0, 1, 2],
  parse: ({ stdout, stderr }, call) => [
    ...stdout.split("\n").filter((file) => file && call.read(file) !== undefined)
      .map((file) => unformatted(file)),
    ...[...stderr.matchAll(SYNTAX_ERROR)].map(([, message = "", file = "", line]) => ({
      file,
      line: Number(line),
      rule: "syntax",
      message,
    })),
  ],
  stdin: (file) => [`--stdin-filepath=${file}`],
  fix: (file) => [file],
};
