import { toolReaderOf } from "../../factory/agents.ts";
import { homeOf } from "../../factory/layout.ts";
import { chooseRun } from "../../factory/run/store.ts";
import type { Repo } from "../../git/repo.ts";
import { builderHosts } from "../../hosts/builders.ts";
import { type RunReport, runReports } from "../../report/runs.ts";

/** The run of that name, or all. It is apart so that a report without runs loads no factory. */
export function runsOf(repo: Repo, name: string | undefined): RunReport[] {
  const chosen = name === undefined ? undefined : chooseRun(homeOf(repo), name);
  return runReports(repo, toolReaderOf(builderHosts)).filter(({ run }) =>
    !chosen || run === chosen
  );
}
