import { basename, join, relative, resolve } from "pathe";
import { jobsIn, readMeta } from "../../factory/jobs/files.ts";
import type { Repo } from "../../git/repo.ts";
import { badInput } from "../../system/errors.ts";

/** Every job that a checkout has started, with the name by which commands take it. */
export function knownJobs(home: Repo): { id: string; job_dir: string }[] {
  const folder = join(home.state, "jobs");
  return jobsIn(folder).map((job_dir) => ({ id: relative(folder, job_dir), job_dir }));
}

/** The folder of the job that a name or a path stands for. */
export function jobNamed(home: Repo, name: string): string {
  if (readMeta(resolve(name))) return resolve(name);
  const jobs = knownJobs(home);
  const exact = jobs.filter(({ id }) => id === name);
  const found = exact.length > 0 ? exact : jobs.filter(({ id }) => basename(id) === name);
  if (found[0] && found.length === 1) return found[0].job_dir;
  const problem = found.length > 1 ? "names several jobs" : "is no job: it has no job.meta.json";
  throw badInput(`${name} ${problem}`, "dualring job list");
}
