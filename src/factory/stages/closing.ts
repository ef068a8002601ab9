import { describeFinding } from "../../findings/describe.ts";
import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { listTree } from "../../git/objects.ts";
import { excusesInCommits } from "../../loop/excuses.ts";
import { writeAtomic } from "../../system/files.ts";
import { requireBranch, treeWith } from "../branch.ts";
import { gradeAll } from "../checks/grade-all.ts";
import { checkPath, checksFolder, issuesFolder, specPath, worktreeOf } from "../layout.ts";
import { inScratch } from "../merge/preflight.ts";
import { ringSince } from "../merge/ring.ts";
import type { Run } from "../run/run.ts";
import type { Closing } from "../run/state.ts";

export const CLOSING_FILE = "closing-test.md";
const MOST_RECORDED = 50;

/**
 * The inner ring on the run's whole change, and every merged issue's check, at the head of the
 * factory branch. A green pass holds until something other than the run's records changes.
 */
export async function closingTest(run: Run): Promise<Closing> {
  const { home, name, config } = run;
  const { closing, issues, retired, freeze = "" } = run.state;
  const commit = await requireBranch(home, run.branch);
  const isRecord = (path: string) =>
    path.startsWith(`${issuesFolder(name)}/`) || path === specPath(name);
  const holds = closing?.faults.length === 0 &&
    touchedPaths(await changesBetween(home, closing.commit, commit)).every(isRecord);
  if (holds) return closing;

  run.say("closing test pass");
  const checks = issues.filter(({ phase }) => phase === "merged" && !run.fast)
    .map(({ slug }) => ({ path: checkPath(name, slug), freeze }))
    .filter(({ path }) => !retired.includes(path));
  // The run's own records are nobody's work to fix, so the gates find them in the base.
  const records = await listTree(home, commit, [
    issuesFolder(name),
    checksFolder(name),
    specPath(name),
  ]);
  const base = await treeWith(
    home,
    run.intake.base,
    Object.fromEntries(records.map((entry) => [entry.path, entry])),
  );

  const scratch = { path: worktreeOf(home, name, "_closing"), commit };
  const { graded, ring } = await inScratch(home, scratch, config, async (worktree) => ({
    graded: await gradeAll(worktree, checks, config),
    ring: await ringSince(worktree, base, await excusesInCommits(worktree, run.intake.base)),
  }));
  const faults = [...graded.faults, ...ring.blockers];
  const note = faults.length > 0 ? "red" : "green";
  const report = [
    `# Closing test pass at ${commit}: ${note}`,
    ...faults,
    "",
    "# Inner ring",
    ...ring.gates,
  ];
  writeAtomic(run.file(CLOSING_FILE), `${report.join("\n")}\n\n${graded.evidence}`);
  const questions = ring.findings.filter(({ question }) => question)
    .map((finding) => ({ id: finding.id, text: describeFinding(finding) }));
  const result = { commit, faults: faults.slice(0, MOST_RECORDED), questions, gates: ring.gates };
  run.record(
    { type: "run", set: { closing: result } },
    { type: "stage", stage: "closing-test", set: { state: "done", note } },
  );
  return result;
}
