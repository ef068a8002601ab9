import { homeOf } from "../factory/layout.ts";
import { journalOf } from "../factory/run/store.ts";
import { runsForReport } from "../factory/run/view.ts";
import type { ToolReader } from "../factory/agents.ts";
import type { Repo } from "../git/repo.ts";

/** The checkout's factory runs, the most recently active first. */
export function runReports(repo: Repo, read: ToolReader) {
  const home = homeOf(repo);
  return runsForReport(repo, read).map((view) => ({
    ...view,
    closing_faults: journalOf(home, view.run).read().closing?.faults ?? [],
  })).sort((a, b) => b.updated.localeCompare(a.updated));
}

export type RunReport = ReturnType<typeof runReports>[number];
