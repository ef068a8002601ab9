import { join } from "pathe";
import { listDirectory } from "../../../system/files.ts";
import { inFolder, type Site } from "../../site.ts";
import type { Adoption } from "../../tool.ts";
import { lenient, type Manifest, scriptNames, SOURCES } from "./project.ts";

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

/** The commands that a script runs one after another, with the scripts that it calls written out. */
function stepsOf(scripts: Record<string, string>, name: string, depth = 0): string[] {
  return [scripts[`pre${name}`], scripts[name]].flatMap((text) => text?.split(/\s+&&\s+/) ?? [])
    .flatMap((step) => {
      const [, inner = "", rest = ""] =
        /^(?:npm run|(?:pnpm|yarn|bun)(?: run)?) (\S+)(?: --)?(.*)$/.exec(step.trim()) ?? [];
      if (!Object.hasOwn(scripts, inner) || depth > 4) return [step.trim()];
      if (/lint|format|type-?check|types/.test(inner)) return [];
      const steps = stepsOf(scripts, inner, depth + 1);
      return [...steps.slice(0, -1), `${steps.at(-1) ?? "true"}${rest}`];
    });
}

const manifestIn = (site: Site, folder: string) =>
  lenient<Manifest>(site.readAt(inFolder(folder, "package.json")));

/**
 * The project's own shell command for a runner, with the steps before it that build what it
 * tests; `undefined` if its `test` script does not start the runner plainly.
 */
export function scriptFor(site: Site, runner: RunnerName) {
  const steps = stepsOf(manifestIn(site, site.dir).scripts ?? {}, "test");
  const at = steps.findIndex((step) => STARTS[runner].test(step));
  const command = steps[at];
  if (command === undefined || /[;|<>&]/.test(command.replace(/"[^"]*"|'[^']*'/g, ""))) return;
  return { before: steps.slice(0, at).filter((step) => !OTHER_GATES.test(step)), command };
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
