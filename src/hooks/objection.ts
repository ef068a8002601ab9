import { describeFindings } from "../findings/describe.ts";
import { fingerprintOf, isBlocker } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import type { Repo } from "../git/repo.ts";
import { record } from "../loop/store.ts";
import type { Task } from "../loop/task.ts";
import { block, type Decision } from "./event.ts";

const MOST_RECORDED = 20;

/** Tells the agent what its last step broke, and counts that against the task. */
export function objectTo(
  repo: Repo,
  task: Task | undefined,
  findings: readonly Finding[],
): Decision {
  const open = findings.filter(({ id }) => !task?.waivers[id] && !task?.contests[id]);
  const blockers = open.filter(isBlocker);
  if (blockers.length === 0) {
    return open.length > 0 ? { agent: `dualring notes:\n${describeFindings(open)}` } : {};
  }
  const listed = blockers.slice(0, MOST_RECORDED);
  const after = task && record(repo, {
    type: "gate-fail",
    via: "edit",
    faults: listed.map(fingerprintOf),
    blockers: listed,
  }).task;
  const advice = after?.status === "escalated"
    ? "\nThe same fault keeps coming back. Run `dualring review` for a diagnosis."
    : "";
  const notes = open.filter((finding) => !isBlocker(finding));
  return block(
    `fix what this change broke.\n${describeFindings([...blockers, ...notes])}${advice}`,
  );
}
