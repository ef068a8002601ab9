import type { Config } from "../config/schema.ts";
import { listTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { installHint, programOf } from "./call.ts";
import { fileJobs, ignoredBy, type Job, jobAt } from "./job.ts";
import { hasTests, languagesFor, runnerJob } from "./plan.ts";
import { Projects } from "./projects.ts";
import type { GateListing } from "./schema.ts";
import { Checkout } from "./site.ts";
import type { Definition, Language, Tool } from "./tool.ts";

function whyNot(tool: Definition | Tool, config: Config): string {
  if (config.gates.tools[tool.name] === false) return "switched off in dualring.jsonc";
  if ("network" in tool) return "it uses the network, so it must be named in dualring.jsonc";
  return "kind" in tool ? "not configured or declared" : "no tests for it were found";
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
      const install = tool.program &&
        installHint(tool, head.site(projects.of(language)[0]?.dir ?? ""));
      const why = whyNot(tool, config);
      return [{ gate: tool.name, ...common, state: "off", why, install: install ?? "" }];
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
  return languages.flatMap((language) =>
    [...language.tools, ...language.runners ?? []].flatMap((tool) => rowsOf(language, tool))
  );
}
