import type { Config } from "../config/schema.ts";
import { listTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { installHint, programOf } from "./call.ts";
import { EXTRA_GATES } from "./extra.ts";
import { cargoMutants } from "./integrity/mutation/cargo-mutants.ts";
import { mutmut } from "./integrity/mutation/mutmut.ts";
import { stryker } from "./integrity/mutation/stryker.ts";
import { fileJobs, ignoredBy, type Job, jobAt } from "./job.ts";
import { hasTests, languagesFor, runnerJob } from "./plan.ts";
import { Projects } from "./projects.ts";
import type { GateListing } from "./schema.ts";
import { Checkout } from "./site.ts";
import type { Definition, Language, Tool } from "./tool.ts";

function whyNot(tool: Definition | Tool, config: Config): string {
  if (config.gates.tools[tool.name] === false) return "switched off in dualring.jsonc";
  if ("network" in tool) return "it uses the network, so it must be named in dualring.jsonc";
  return "kind" in tool ? "not configured or declared" : "no tests here are run with it";
}

const PURPOSES: Record<string, string> = {
  "mapping": "built in: a blueprint's mapped tests exist and pass",
  "silencing": "built in: new suppressions and loosened configs",
  "special-casing": "built in: code that answers to the tests",
};

function integrityRow(
  name: string,
  projects: Projects,
  head: Checkout,
  config: Config,
): GateListing {
  const row = { gate: name, tool: name, language: "all", kind: "integrity", install: "" };
  if (name !== "mutation") return { ...row, state: "runs", why: PURPOSES[name] ?? "built in" };
  const { mutation } = config.integrity;
  if (mutation === false) return { ...row, state: "off", why: "switched off in dualring.jsonc" };
  for (const { language, dir } of projects.all.filter(hasTests)) {
    const tool = [stryker, mutmut, cargoMutants].find((one) => one.language === language.name);
    const site = head.site(dir);
    const why = tool?.adopted(site)?.why ?? (mutation && "asked for in dualring.jsonc");
    if (!tool || !why) continue;
    return programOf({ tool, language, settings: {} }, site)
      ? { ...row, state: "runs", why: `${tool.name}, ${why}` }
      : { ...row, state: "missing", why: `${tool.name}, ${why}`, install: installHint(tool, site) };
  }
  return { ...row, state: "off", why: 'no engine is configured, nor "integrity.mutation" set' };
}

/** Every gate that has anything to examine in a tree: whether it runs there, and why. */
export async function listGates(repo: Repo, tree: string, config: Config): Promise<GateListing[]> {
  const [languages, ignored] = await Promise.all([languagesFor(config), ignoredBy(config)]);
  const paths = (await listTree(repo, tree)).map(({ path }) => path).filter((p) => !ignored(p));
  const projects = new Projects(languages, paths);
  const head = new Checkout(repo.root);

  const jobsOf = (language: Language, tool: Definition | Tool): Job<Definition>[] => {
    const own = projects.of(language).filter(({ sources }) => sources.length > 0);
    if (!("kind" in tool)) {
      return own.flatMap((project) => {
        const job = runnerJob(project, head, config);
        return job?.tool === tool && (hasTests(project) || job.adoption.hasTests) ? job : [];
      });
    }
    if (tool.scope === "file") return fileJobs(tool, language, paths, head, config);
    return (tool.scope === "project" ? own.map(({ dir }) => dir) : [""])
      .flatMap((dir) => jobAt(tool, language, head.site(dir), config) ?? []);
  };

  const rowsOf = (language: Language, tool: Definition | Tool): GateListing[] => {
    const kind = "kind" in tool ? tool.kind : "tests";
    const present = language.markers.length > 0
      ? projects.of(language).length > 0
      : kind === "custom" || ("files" in tool && paths.some((path) => tool.files.test(path)));
    if (!present) return [];
    const common = { tool: tool.name, language: language.name, kind };
    const jobs = new Map(jobsOf(language, tool).map((job) => [job.gate, job]));
    if (jobs.size === 0) {
      const site = head.site(projects.of(language)[0]?.dir ?? "");
      const install = programOf({ tool, language, settings: {} }, site)
        ? ""
        : installHint(tool, site);
      const why = whyNot(tool, config);
      return [{ gate: tool.name, ...common, state: "off", why, install }];
    }
    return [...jobs.values()].map((job) => {
      const site = head.site(job.dir, job.from);
      const program = programOf(job, site);
      return {
        gate: job.gate,
        ...common,
        state: program ? "runs" : "missing",
        why: job.adoption.why,
        install: program ? "" : installHint(tool, site),
        ...program?.[0] && { program: program[0] },
      };
    });
  };
  const rows = languages.flatMap((language) =>
    [...language.tools, ...language.runners ?? []].flatMap((tool) => rowsOf(language, tool))
  );
  // They watch over the other gates, so with none of those there is nothing to list.
  if (rows.every(({ state }) => state === "off")) return rows;
  return [...rows, ...EXTRA_GATES.map(({ name }) => integrityRow(name, projects, head, config))];
}
