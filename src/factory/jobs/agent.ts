import { dirname, join } from "pathe";
import type { FactoryConfig } from "../../config/sections/factory.ts";
import { type Repo, statePath } from "../../git/repo.ts";
import type { Transcript } from "../../system/agent.ts";
import { readText, writeAtomic } from "../../system/files.ts";
import { NESTED, selfCommand } from "../../system/self.ts";
import { oneLine, shellCommand } from "../../system/text.ts";
import { PATH_SEPARATOR, searchPath } from "../../system/which.ts";
import type { BuilderHosts, Route } from "../agents.ts";
import { jobFiles, readMeta, tailOf } from "./files.ts";
import { type JobRequest, startJob, UV_CACHE } from "./start.ts";

export interface Workshop {
  home: Repo;
  config: FactoryConfig;
  hosts: BuilderHosts;
}

export interface AgentJob extends Omit<JobRequest, "command" | "backend"> {
  route: Route;
  /** True for whoever changes the project. One who only drafts or reviews runs without hooks. */
  hooks: boolean;
}

/** A folder in which `dualring` is this very program, so that hooks work however it was started. */
function ownBin(home: Repo): string {
  const file = statePath(home, "bin", "dualring");
  const script = `#!/bin/sh\nexec ${shellCommand(selfCommand())} "$@"\n`;
  if (readText(file) !== script) writeAtomic(file, script, 0o755);
  return dirname(file);
}

/** Starts an agent as a job. */
export async function startAgent({ home, config, hosts }: Workshop, job: AgentJob) {
  const { route, hooks, workdir: cwd } = job;
  const extraArgs = hooks ? config.extraArgs[route.backend] ?? [] : [];
  const custom = config.backends?.[route.backend];
  const request = { ...route, cwd, hooks, sandbox: config.sandbox, extraArgs };
  return await startJob({
    ...job,
    backend: custom ? route.backend : `${route.backend}-cli`,
    command: custom ? [...custom, ...extraArgs] : await hosts[route.backend]?.argv(request) ?? [],
    env: {
      ...job.env,
      // The hosts' sandboxes allow temporary files, but not uv's cache in the user's home.
      ...config.sandbox !== "full" && { UV_CACHE_DIR: join(cwd, UV_CACHE) },
      PATH: [ownBin(home), ...searchPath()].join(PATH_SEPARATOR),
      DUALRING_MODEL: route.model,
      DUALRING_REPORT: job.reportPath,
      [NESTED]: hooks ? undefined : "1",
      // It would move the agent's own helpers off the tier that the run has recorded.
      CLAUDE_CODE_SUBAGENT_MODEL: undefined,
    },
  });
}

/** An agent's last message, what it cost, and why it failed if its host says so. */
export function lastWords(hosts: BuilderHosts, jobDir: string) {
  const meta = readMeta(jobDir);
  const stream = tailOf(meta?.events_file ?? jobFiles(jobDir).events, 2 ** 20);
  const host = hosts[meta?.backend.replace(/-cli$/, "") ?? ""];
  const said: Partial<Transcript> = host?.transcript(stream) ?? { text: stream };
  const { text = "", tokens = 0, cost = 0, ending } = said;
  const cause = oneLine(said.detail || tailOf(jobFiles(jobDir).stderr, 600), 600);
  const outage = ["login", "quota", "overloaded"].includes(ending ?? "");
  return { text, tokens, cost, cause, outage };
}
