import { describeFindings, describeNotRun } from "../findings/describe.ts";
import { fingerprintOf, isBlocker } from "../findings/finding.ts";
import type { Finding, GateResult } from "../findings/schema.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { record } from "../loop/store.ts";
import type { Task } from "../loop/task.ts";
import { readDerived, writeDerived } from "../system/files.ts";
import { block, type Decision, tell } from "./event.ts";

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

/** Tells the person that a fast gate could not run, once until the cause changes. */
export function newsOfGates(repo: Repo, gates: readonly GateResult[]): Decision {
  const why = describeNotRun(gates);
  const file = statePath(repo, "cache", "told.json");
  const told = readDerived<string[]>(file) ?? [];
  if (!why || told.includes(why)) return {};
  writeDerived(file, [...told.slice(-MOST_RECORDED), why]);
  return tell(`edits are not being checked. ${why}`);
}
