import { join } from "pathe";
import { listDirectory } from "../../../system/files.ts";
import { which } from "../../../system/which.ts";
import { inFolder, type Site } from "../../site.ts";
import type { Adoption } from "../../tool.ts";
import { lenient, type Manifest, modulesBins, scriptNames, SOURCES } from "./project.ts";

/** How a step of a script starts each runner. */
const STARTS = {
  "vitest": /(^|\s)vitest(?=\s|$)/,
  "jest": /(^|[\s/])jest(\.js)?(?=\s|$)/,
  "node-test": /(^|\s)(node|tsx)\s(.*\s)?--test(?=\s|$)/,
};

export type RunnerName = keyof typeof STARTS;

export const RUNNER_CONFIGS = {
  vitest: [...scriptNames("vitest.config"), ...scriptNames("vitest.workspace")],
  jest: [...scriptNames("jest.config"), "jest.config.json"],
};

/** Steps that have gates of their own. */
const OTHER_GATES = /\b(eslint|prettier|biome|oxlint|xo|standard|tsd|knip|publint|attw)\b|--noEmit/;
const DELEGATES = /\b(turbo|lerna|nx)\b|\s(-r|--recursive|--workspaces|-ws|workspaces|--filter)\b/;

/** Test runners whose reports are not read. */
const OTHER_RUNNERS =
  /(^|\s)(_?mocha|ava|tap|tape|uvu|jasmine|bun test|node\s.*(test|spec)\S*)(?=\s|$)/;
const BROWSER_RUNNERS = /\b(playwright test|cypress run|karma start|wdio)\b/;
const CALLS_SCRIPT =
  /^(?:npm(?: run(?:-script)?)?|(?:pnpm|yarn|bun)(?: run)?|node --run)(?: -s| --silent)? (\S+)(?: --(?= |$))?(.*)$/;
const LAUNCHER =
  /(?<=^(?:cross-env )?(?:\w+=\S* )*)(?:npx(?: --no-install)?|bunx|npm exec(?: --)?|(?:pnpm|yarn)(?: exec| run)?) (?=([\w.-]+)(?: |$))/;

const runsTests = (step: string) =>
  [...Object.values(STARTS), OTHER_RUNNERS].some((start) => start.test(step));

/** A step without the package manager that only finds its program, and may not be installed. */
const direct = (site: Site, step: string) =>
  step.replace(LAUNCHER, (launcher, name) => which(name, modulesBins(site)) ? "" : launcher);

/** The commands that a script runs one after another, with the scripts that it calls written out. */
function stepsOf(scripts: Record<string, string>, name: string, depth = 0): string[] {
  return [scripts[`pre${name}`], scripts[name]].flatMap((text) => text?.split(/\s+&&\s+/) ?? [])
    .flatMap((step) => {
      const [, inner = "", rest = ""] = CALLS_SCRIPT.exec(step.trim()) ?? [];
      if (!Object.hasOwn(scripts, inner) || inner === name || depth > 4) return [step.trim()];
      const steps = stepsOf(scripts, inner, depth + 1);
      const tests = steps.some((one) => runsTests(one) && !/--typecheck/.test(one));
      if (/lint|format|type-?check|types/.test(inner) && !tests) return [];
      return [...steps.slice(0, -1), `${steps.at(-1) ?? "true"}${rest}`];
    });
}

const manifestIn = (site: Site, folder: string) =>
  lenient<Manifest>(site.readAt(inFolder(folder, "package.json")));

/**
 * The project's own shell command for a runner, with the steps before it that build what it
 * tests and the steps after it that run more tests; `undefined` if its `test` script does not start the runner plainly.
 */
export function scriptFor(site: Site, runner: RunnerName) {
  const steps = stepsOf(manifestIn(site, site.dir).scripts ?? {}, "test")
    .map((step) => direct(site, step));
  const at = steps.findIndex((step) => STARTS[runner].test(step));
  const command = steps[at];
  if (command === undefined || /[;|<>&]/.test(command.replace(/"[^"]*"|'[^']*'/g, ""))) return;
  const later = steps.slice(at + 1);
  return {
    before: steps.slice(0, at).filter((step) => runsTests(step) || !OTHER_GATES.test(step)),
    command,
    after: later.slice(0, later.findLastIndex(runsTests) + 1).filter((step) =>
      !BROWSER_RUNNERS.test(step) && (runsTests(step) || !OTHER_GATES.test(step))
    ),
    left: later.filter((step) => BROWSER_RUNNERS.test(step)),
  };
}

const importsNodeTest = (site: Site) =>
  [".", "test", "tests", "src"].some((folder) =>
    listDirectory(join(site.cwd, folder))
      .filter(({ name }) => SOURCES.test(name) && /test/.test(folder + name)).slice(0, 20)
      .some(({ name }) => /["']node:test["']/.test(site.read(join(folder, name)) ?? ""))
  );

/** Which runner a package's tests are for: by its own script, config or dependency, or its root's. */
function runnerOf(site: Site): { name: string; adoption: Adoption } | undefined {
  for (const dir of site.upward) {
    const manifest = manifestIn(site, dir);
    const path = inFolder(dir, "package.json");
    const steps = stepsOf(manifest.scripts ?? {}, "test");
    const own = dir === site.dir && !manifest.workspaces &&
      site.readAt(inFolder(dir, "pnpm-workspace.yaml")) === undefined;
    const scripted = Object.entries(STARTS).find(([, start]) => steps.some((s) => start.test(s)));
    if (scripted) {
      return { name: scripted[0], adoption: { why: `run by ${path}`, dir, hasTests: own } };
    }
    const script = steps.filter((step) => !OTHER_GATES.test(step)).join(" && ");
    if (script && !/^echo\b|^exit\b|^true$|\bdeno\b/.test(script) && !DELEGATES.test(script)) {
      return { name: "npm-test", adoption: { why: `run by ${path}`, dir, hasTests: own } };
    }
    for (const [name, configs] of Object.entries(RUNNER_CONFIGS)) {
      const config = configs.map((file) => inFolder(dir, file)).find((file) => site.readAt(file));
      const listed = [manifest, manifest.devDependencies, manifest.dependencies]
        .some((table) => Object.hasOwn(table ?? {}, name));
      if (config) return { name, adoption: { why: `configured in ${config}`, dir } };
      if (listed) return { name, adoption: { why: `declared in ${path}` } };
    }
  }
  const why = "the tests import node:test";
  return importsNodeTest(site) ? { name: "node-test", adoption: { why } } : undefined;
}

export const adoptedAs = (name: string) => (site: Site): Adoption | undefined => {
  const found = runnerOf(site);
  return found?.name === name ? found.adoption : undefined;
};

/** Flags that would keep a run from ending, write to the tree, or take the report elsewhere. */
const UNWANTED = new RegExp(
  `\\s(?:${
    [
      /--(?:reporters|coverageReporters)(?:[= ][^\s-]\S*)+/,
      /--(?:reporter|outputFile\S*?|test-reporter(?:-destination)?)[= ]\S+/,
      /--coverage(?:Directory|Threshold|\.(?:reporter|reportsDirectory|provider|(?:in|ex)clude|thresholds\.(?:lines|functions|branches|statements)))[= ](?:'[^']*'|"[^"]*"|\S+)/,
      /--bail(?:[= ]\d+)?/,
      /--(?:watch(?:All)?|coverage(?:\.enabled)?|ui|update(?:Snapshot)?|run|json)(?:=\S+| true| false)?/,
      // With a number, -w is Jest's count of workers.
      /-u|-w(?! \d)/,
    ].map(({ source }) => source).join("|")
  })(?=\\s|$)`,
  "g",
);

export const withoutUnwanted = (command: string): string => command.replace(UNWANTED, "");
