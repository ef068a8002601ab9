import { frontier, type Progress } from "../../plan/frontier.ts";
import type { IssueState, RunState } from "./state.ts";

const PROGRESS: Record<IssueState["phase"], Progress> = {
  pending: "pending",
  running: "running",
  // Work that may yet merge keeps its files.
  ended: "running",
  held: "running",
  merged: "done",
  dropped: "closed",
};

/** The issues that can start now, side by side, and those that wait, with their blockers. */
export function schedule({ issues }: RunState) {
  const standingFor = (number: number): number[] => {
    const lost = issues.find((one) => one.number === number && one.phase === "dropped");
    const heirs = issues.filter((one) =>
      lost && one.number > number && one.replaces?.includes(lost.slug)
    );
    return heirs.length > 0 ? heirs.flatMap((one) => standingFor(one.number)) : [number];
  };
  const nodes = issues.map((issue) => ({
    issue,
    id: `${issue.number}`,
    dependsOn: issue.blockedBy.flatMap(standingFor).filter((number) =>
      number !== issue.number && !issue.without.includes(number)
    ).map(String),
    files: [...issue.mayTouch, ...issue.allowed],
  }));
  const { ready, waiting } = frontier(nodes, ({ issue }) => PROGRESS[issue.phase]);
  return {
    ready: ready.map(({ issue }) => issue),
    waiting: waiting.map(({ item, on }) => ({ issue: item.issue, on: on.map(Number) })),
  };
}
