import { dirname, join } from "pathe";
import { couldNotRun } from "../../../system/errors.ts";
import { safeName } from "../../../system/hash.ts";
import { issuesIn } from "../../examine.ts";
import { issuesByLine } from "../../formats/lines.ts";
import { configuredThere, type Site } from "../../site.ts";
import type { Issue, Tool } from "../../tool.ts";
import { DENO_CONFIGS, dependedOn, lenient, nodeProgram, npmInstall } from "./project.ts";

const DIAGNOSTIC =
  /^(?:(?<file>\S.*?)\((?<line>\d+),(?<column>\d+)\): )?(?<level>error|warning) (?<rule>TS\d+): (?<message>.+)/;
/** Errors about the config itself, after which the compiler checks no code. */
const UNUSABLE = /^TS(5\d{3}|6046|6053|18003|2688)$/;
const UNBUILT = "TS6305";
/** What the parser says most. The checker shares the range of its codes. */
const UNPARSED =
  /^TS(100[235]|101[0-2]|1068|1109|1110|112[6-9]|113[0-8]|116[01]|118[015]|138[12]|143[45]|1700[28])$/;
const OF_GRAMMAR = /^TS(1\d{3}|17\d{3}|8\d{3}|2657)$/;

/** The compiler checks no types once a file does not parse or the program cannot be put together. */
function withHalts(issues: readonly Issue[]): Issue[] {
  const checked = issues.some(({ file, rule }) => tsc.files.test(file) && !OF_GRAMMAR.test(rule));
  return issues.map((issue) => ({
    ...issue,
    halts: !checked && (issue.file === "" || UNPARSED.test(issue.rule)),
  }));
}

interface Config {
  files: string[];
  include: string[];
  references: { path: string }[];
}

/** The configs to check. One that only lists others holds no code, so those stand in for it. */
function configsOf(site: Site, path = "tsconfig.json", depth = 0): string[] {
  const { files, include, references = [] } = lenient<Config>(site.read(path));
  const listing = references.length > 0 && (files ?? include)?.length === 0 && !include?.length;
  const inner = references.map((reference) => join(dirname(path), reference.path))
    .map((target) => target.endsWith(".json") ? target : join(target, "tsconfig.json"))
    // Another package's config is checked with that package.
    .filter((target) =>
      !target.startsWith("..") &&
      (dirname(target) === "." || site.read(join(dirname(target), "package.json")) === undefined)
    );
  return [
    ...listing ? [] : [path],
    ...depth < 3 ? inner.flatMap((target) => configsOf(site, target, depth + 1)) : [],
  ];
}

export const tsc: Tool = {
  name: "tsc",
  kind: "types",
  scope: "project",
  files: /\.([cm]?[jt]sx?|vue)$/,
  adopted: (site) =>
    site.findUp(DENO_CONFIGS) && !dependedOn(site, "typescript")
      ? undefined
      : configuredThere(site, ["tsconfig.json"]),
  program: (site) =>
    (dependedOn(site, "vue-tsc") ? nodeProgram("vue-tsc") : nodeProgram("tsc", "typescript"))(site),
  install: npmInstall("typescript"),
  configs: ["tsconfig.json"],
  statuses: [0, 1, 2],
  parse: ({ stdout }) => withHalts(issuesByLine(stdout, DIAGNOSTIC, "tsc")),
  async examine(call) {
    const found = new Map<string, Issue>();
    const kept = call.root === call.worktree ? call.cache : call.temp;
    for (const config of new Set(configsOf(call))) {
      const output = await call.exec([
        ...["-p", config, "--noEmit", "--emitDeclarationOnly", "false", "--pretty", "false"],
        ...["--incremental", "--tsBuildInfoFile", join(kept, `${safeName(config)}.tsbuildinfo`)],
      ]);
      for (const issue of await issuesIn(tsc, output, call)) {
        const cause = `tsc: ${issue.rule}: ${issue.message}`;
        if (issue.rule === UNBUILT) {
          throw couldNotRun(cause, "build the referenced projects: tsc -b");
        }
        if (UNUSABLE.test(issue.rule) && !tsc.files.test(issue.file)) {
          throw couldNotRun(cause, `correct ${join(call.dir, config)}, or install what it names`);
        }
        found.set(JSON.stringify(issue), issue);
      }
    }
    return [...found.values()];
  },
};
