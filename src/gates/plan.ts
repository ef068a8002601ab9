import { basename } from "pathe";
import type { Config } from "../config/schema.ts";
import { type Draft, gateResult } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { type Change, touchedPaths } from "../git/diff.ts";
import { badInput } from "../system/errors.ts";
import { customLanguage } from "./custom.ts";
import { fileJobs, type Job, jobAt } from "./job.ts";
import type { Project, Projects, Reach } from "./projects.ts";
import { loadLanguages } from "./registry.ts";
import { type Checkout, folderOf, isWithin } from "./site.ts";
import type { TestRunner } from "./tests/run.ts";
import type { Language, Tool } from "./tool.ts";

/** One run of a test runner, for one project or for several that share it. */
export interface SuitePlan {
  job: Job<TestRunner>;
  projects: Project[];
}

export interface Plan {
  tools: Job[];
  suites: SuitePlan[];
  /** Results that need no run. */
  settled: GateResult[];
}

/** All that decides what runs. */
export interface Survey {
  config: Config;
  head: Checkout;
  /** The worktree with the base's manifests and configs. */
  before: Checkout;
  projects: Projects;
  changes: readonly Change[];
  reach: ReadonlyMap<Project, Reach>;
  ignored(path: string): boolean;
}

export const gateNames = (languages: readonly Language[]): string[] =>
  languages.flatMap(({ tools, runners = [] }) => [...tools, ...runners]).map(({ name }) => name);

/** Every language, and the project's own gates as one more. Refuses names that mean nothing. */
export async function languagesFor(config: Config): Promise<Language[]> {
  const builtIn = await loadLanguages();
  const known = gateNames(builtIn);
  const unknown = Object.keys(config.gates.tools).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw badInput(
      `dualring.jsonc: gates.tools: there is no tool ${JSON.stringify(unknown)}`,
      `use one of ${known.join(", ")}; or add your own under gates.custom`,
    );
  }
  const taken = config.gates.custom.find(({ name }) => known.includes(name));
  if (taken) {
    throw badInput(
      `dualring.jsonc: gates.custom: ${taken.name} is the name of a built-in gate`,
      `choose another name, or set its program under gates.tools.${taken.name}`,
    );
  }
  return [...builtIn, customLanguage(config)];
}

const unique = (jobs: readonly Job[]) =>
  [
    ...new Map(jobs.toReversed().map((job) => [job.gate, job])).values(),
  ].reverse();

function toolJobs(survey: Survey, language: Language, tool: Tool, checkout: Checkout): Job[] {
  const { config, projects } = survey;
  const changes = survey.changes.filter(({ path }) =>
    tool.kind === "custom" || !survey.ignored(path)
  );
  const touched = touchedPaths(changes);
  const files = changes.filter(({ regular, path }) => regular && tool.files.test(path))
    .map(({ path }) => path);
  const configs = touched.filter((path) => tool.configs?.includes(basename(path)));
  if (tool.scope === "file") {
    // A changed config is tried on one file, to see that the tool still works.
    const probes = configs.flatMap((path) => probeFor(projects, language, tool, folderOf(path)));
    return unique([
      ...fileJobs(tool, language, files, checkout, config),
      ...fileJobs(tool, language, probes, checkout, config).map((job) => ({ ...job, files: [] })),
    ]);
  }
  const covered = touched.filter((path) => tool.files.test(path));
  const dirs = tool.scope === "repository"
    ? covered.length > 0 ? [""] : []
    : projects.of(language).filter((project) =>
      (!tool.network && !tool.narrow && survey.reach.get(project) === "code" &&
        project.sources.length > 0) ||
      covered.some((path) => projects.owner(language, path) === project)
    ).map(({ dir }) => dir);
  return unique(dirs.flatMap((dir) => jobAt(tool, language, checkout.site(dir), config) ?? []))
    .map((job) => ({ ...job, files: files.filter((file) => isWithin(job.dir, file)) }));
}

/** One source file under a folder that a tool covers, if there is any. */
export function probeFor(
  projects: Projects,
  language: Language,
  tool: Tool,
  dir: string,
): string[] {
  const found = projects.paths.find((path) =>
    isWithin(dir, path) && language.sources.test(path) && tool.files.test(path)
  );
  return found === undefined ? [] : [found];
}

/** The runner of a project's tests: one that dualring.jsonc names, else the first adopted. */
export function runnerJob({ language, dir }: Project, checkout: Checkout, config: Config) {
  const jobs = (language.runners ?? [])
    .flatMap((runner) => jobAt(runner, language, checkout.site(dir), config) ?? []);
  return jobs.find(({ tool }) => config.gates.tools[tool.name]) ?? jobs[0];
}

export const hasTests = ({ language, sources }: Project): boolean =>
  language.inlineTests ?? sources.some((path) => language.tests?.test(path));

function planTests(survey: Survey, plan: Plan): void {
  const { config, projects } = survey;
  const touched = touchedPaths(survey.changes);
  const notes: string[] = [];
  for (const project of survey.reach.keys()) {
    const { language, dir } = project;
    const own = touched.filter((path) => projects.owner(language, path) === project);
    const tested = hasTests(project) || own.some((path) => language.tests?.test(path));
    const job = runnerJob(project, survey.head, config) ??
      runnerJob(project, survey.before, config);
    const where = `the ${language.name} project in ${dir || "the root"}`;
    if (job && (tested || job.adoption.hasTests)) {
      const shared = plan.suites.find((suite) => suite.job.gate === job.gate);
      if (shared) shared.projects.push(project);
      else plan.suites.push({ job, projects: [project] });
    } else if (tested) {
      notes.push(`no test runner is adopted for ${where}, so its tests were not run`);
    } else if (own.some((path) => language.sources.test(path))) {
      notes.push(`${where} has no tests`);
    }
  }
  if (notes.length > 0) plan.settled.push(gateResult("tests", [], notes));
}

const dropped = ({ tool, adoption }: Job): Draft => ({
  level: "contestable",
  rule: "tool-dropped",
  detail: `${tool.name} was ${adoption.why}, and the change switches it off`,
  suggestion: "put its config back",
});

function staleBuilds({ reach, projects, changes, head }: Survey): string[] {
  if (reach.size < 2) return [];
  const paths = changes.map(({ path }) => path);
  return [...reach.keys()].flatMap((project) => {
    const { language, dir } = project;
    const own = paths.filter((path) =>
      language.sources.test(path) && !language.tests?.test(path) &&
      projects.owner(language, path) === project
    );
    const command = own.length > 0 && dir && language.staleBuild?.(head.site(dir), own);
    return command
      ? `${dir} changed after it was built, and what imports its build saw the old one. Fix: ${command}`
      : [];
  });
}

/** What has to run for a change. */
export function planGates(survey: Survey): Plan {
  const plan: Plan = { tools: [], suites: [], settled: [] };
  for (const language of survey.projects.languages) {
    for (const tool of language.tools) {
      const jobs = toolJobs(survey, language, tool, survey.head);
      plan.tools.push(...jobs);
      if (survey.before === survey.head || tool.advisory || tool.program === undefined) continue;
      const lost = toolJobs(survey, language, tool, survey.before).filter((old) =>
        !old.adoption.tentative &&
        !jobs.some(({ dir }) => isWithin(dir, old.dir) || isWithin(old.dir, dir))
      );
      plan.settled.push(...lost.map((old) => gateResult(old.gate, [dropped(old)])));
    }
  }
  planTests(survey, plan);
  const stale = staleBuilds(survey);
  if (stale.length > 0) plan.settled.push(gateResult("builds", [], stale));
  return plan;
}
