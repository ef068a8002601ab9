import { describeFinding, describeNotRun } from "../../findings/describe.ts";
import { findingsOf, isBlocker } from "../../findings/finding.ts";
import type { Finding } from "../../findings/schema.ts";
import type { Repo } from "../../git/repo.ts";
import { checkAgainst } from "../../loop/check.ts";
import type { Excuses } from "../../loop/excuses.ts";
import { readState } from "../../loop/store.ts";
import { couldNotRun } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";
import { trailer } from "./history.ts";

export interface Ring {
  tree: string;
  /** One line a blocker. Empty if the ring is green. */
  blockers: string[];
  findings: Finding[];
  /** One line a gate: its outcome, and what it did not examine. */
  gates: string[];
}

/** What was contested or waived in a worktree. */
export function excusesIn(worktree: Repo): Excuses {
  const { waivers = {}, contests = {} } = readState(worktree).task ?? {};
  return { waivers, contests };
}

/** The inner ring on what a worktree has changed since a commit, computed afresh. */
export async function ringSince(worktree: Repo, base: string, excuses?: Excuses): Promise<Ring> {
  const { outcome, tree, gates } = await checkAgainst(worktree, base, { excuses });
  if (outcome === "could-not-run") {
    throw couldNotRun(
      `the inner ring could not run in ${worktree.root}: ${describeNotRun(gates)}`,
      "install the tool, or set `factory.setup` in dualring.jsonc; then run this again",
    );
  }
  const findings = findingsOf(gates);
  const blockers = findings.filter(isBlocker).map((finding) => describeFinding(finding));
  const rows = gates.map(({ gate, outcome, coverage }) =>
    oneLine(`${gate}: ${outcome} ${coverage.join(" ")}`)
  );
  return { tree, blockers, findings, gates: rows };
}

/** Carries a job's contests and waivers into history, where later rings and CI look for them. */
export const excuseTrailers = ({ findings }: Ring): string[] =>
  findings.flatMap(({ id, waived, contested }) => [
    ...trailer("Waive", waived && `${id} ${waived}`),
    ...trailer("Contest", contested && `${id} ${contested}`),
  ]);
