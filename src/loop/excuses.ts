import { isBlocker, judged } from "../findings/finding.ts";
import type { Finding, GateResult } from "../findings/schema.ts";
import { treeGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";

/** Reasons, by finding id. */
export interface Excuses {
  waivers: Record<string, string>;
  contests: Record<string, string>;
}

export const NO_EXCUSES: Excuses = { waivers: {}, contests: {} };

function excuse(finding: Finding, { waivers, contests }: Excuses): Finding {
  const [waived, contested] = [waivers[finding.id], contests[finding.id]];
  if (waived) return { ...finding, severity: "warning", question: false, waived };
  const open = contested && finding.contestable && isBlocker(finding);
  return open ? { ...finding, severity: "warning", question: true, contested } : finding;
}

/** The results once waived findings are let through and contested ones have become questions. */
export const withExcuses = (gates: readonly GateResult[], excuses: Excuses): GateResult[] =>
  gates.map(({ gate, outcome, findings, coverage }) =>
    judged(gate, findings.map((one) => excuse(one, excuses)), coverage, outcome !== "could-not-run")
  );

/** The `Dualring-Waive:` and `Dualring-Contest:` trailers of the commits after `since`. */
export async function excusesInCommits(repo: Repo, since: string): Promise<Excuses> {
  const format = "--format=%(trailers:key=Dualring-Waive,key=Dualring-Contest,unfold)";
  const log = await treeGit(repo).maybe(["log", format, `${since}..HEAD`, "--"]) ?? "";
  const excuses: Excuses = { waivers: {}, contests: {} };
  const trailers = log.matchAll(/^dualring-(waive|contest): *([0-9a-f]{8})[ :-]+(\S.*)$/gim);
  for (const [, kind = "", id = "", why = ""] of trailers) {
    excuses[kind.toLowerCase() === "waive" ? "waivers" : "contests"][id.toLowerCase()] = why.trim();
  }
  return excuses;
}
