import { homeOf } from "../../factory/layout.ts";
import { Run } from "../../factory/run/run.ts";
import { builderHosts } from "../../hosts/builders.ts";
import { badInput } from "../../system/errors.ts";
import { note } from "../print.ts";

export const RUN_OPTION = { value: "RUN", help: "needed only if several runs are active" } as const;

export async function openRun(name: string | undefined): Promise<Run> {
  const run = await Run.open(homeOf(), name, builderHosts);
  run.say = note;
  return run;
}

export function reasonIn(text: string): string {
  if (text.trim() && !/^<.*>$/.test(text.trim())) return text.trim();
  throw badInput("--why needs your own words", "they go on record, and to the next agent");
}
