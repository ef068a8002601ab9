import type { Config } from "../config/schema.ts";
import type { ToolSettings } from "../config/sections/gates.ts";
import { type Checkout, folderOf, foldersUp, inFolder, type Site } from "./site.ts";
import type { Adoption, Definition, Language, Tool } from "./tool.ts";

/** A tool or test runner in the folder where it runs. */
export interface Job<D extends Definition = Tool> {
  /** The tool's name, and the folder unless that is the root: `ruff`, `vitest:packages/api`. */
  gate: string;
  tool: D;
  language: Language;
  dir: string;
  /** Where the search for config and executables starts: `dir` or a folder below it. */
  from: string;
  adoption: Adoption;
  settings: ToolSettings;
  /** The changed files that it covers and that still exist, root-relative. */
  files: string[];
}

/** Folders whose manifests belong to samples and copies, not to projects of this repository. */
const NO_PROJECTS =
  /(^|\/)(node_modules|vendor|third_party|_*(test[-_]?)?fixtures?_*|test[-_]?data|templates?|\.[^/]+)(\/|$)|(^|\/)_*tests?_*\/|\{\{/;

export const canBeProject = (dir: string): boolean => !NO_PROJECTS.test(dir);

/** The nearest folder, at or above `dir`, that is a project of the language. */
export function projectAt(language: Language, dir: string, has: (path: string) => boolean) {
  const folders = foldersUp(dir).filter(canBeProject);
  const nearest = (names: readonly string[] = []) =>
    folders.find((folder) => names.some((name) => has(inFolder(folder, name))));
  return nearest(language.markers) ?? nearest(language.weakMarkers);
}

/** Whether a tool runs at a site. dualring.jsonc has the last word. */
export function adoptionOf(tool: Definition, site: Site, config: Config): Adoption | undefined {
  const named = config.gates.tools[tool.name];
  if (named === false || (!named && "network" in tool)) return undefined;
  const found = tool.adopted(site);
  return named ? { why: "named in dualring.jsonc", dir: found?.dir } : found;
}

/** The job of a tool at a site, if it is adopted there. */
export function jobAt<D extends Definition>(
  tool: D,
  language: Language,
  site: Site,
  config: Config,
): Job<D> | undefined {
  const adoption = adoptionOf(tool, site, config);
  if (!adoption) return undefined;
  const dir = adoption.dir ?? site.dir;
  const named = config.gates.tools[tool.name];
  return {
    gate: dir ? `${tool.name}:${dir}` : tool.name,
    tool,
    language,
    dir,
    from: site.upward[0] ?? dir,
    adoption,
    settings: typeof named === "object" ? named : {},
    files: [],
  };
}

/** The jobs of a `file` tool: each file goes to the config and the project that are nearest. */
export function fileJobs(
  tool: Tool,
  language: Language,
  files: readonly string[],
  checkout: Checkout,
  config: Config,
): Job[] {
  const jobs = new Map<string, Job>();
  const has = (path: string) => checkout.read(path) !== undefined;
  const covered = files.filter((file) => tool.files.test(file));
  for (const [folder, inside] of Map.groupBy(covered, folderOf)) {
    const site = checkout.site(projectAt(language, folder, has) ?? "", folder);
    const job = jobAt(tool, language, site, config);
    if (!job) continue;
    if (!jobs.has(job.gate)) jobs.set(job.gate, job);
    for (const file of inside) jobs.get(job.gate)?.files.push(file);
  }
  return [...jobs.values()];
}

/** Tells the paths that `gates.ignore` names. */
export async function ignoredBy(config: Config): Promise<(path: string) => boolean> {
  if (config.gates.ignore.length === 0) return () => false;
  return (await import("../system/globs.ts")).pathMatcher(config.gates.ignore);
}
