import type { Merge } from "../../plan/merge.ts";
import { nextStepOf, summaryOf } from "../../plan/outlook.ts";
import type { Plan } from "../../plan/state.ts";
import type { Output } from "../command.ts";

/** What a command did, followed by where the plan stands and what to do next. */
export function report(plan: Plan, json: object, said: string[] = [], merges?: Merge[]): Output {
  const [summary, next] = [summaryOf(plan), nextStepOf(plan)];
  const text = [...said, ...merges?.map(({ detail }) => detail) ?? [], summary, next].join("\n");
  return { json: { ...json, merges, summary, next }, text };
}
