import { join } from "pathe";
import { type Repo, statePath } from "../git/repo.ts";
import type { Decision } from "./event.ts";

/** Present while a shell call runs that the person was asked about. */
export const askedMark = (repo: Repo): string => join(repo.state, "asked");

/** Objects to a command that takes a person's key or writes dualring's state. */
export async function guardCommand(repo: Repo, command: string, cwd: string): Promise<Decision> {
  try {
    Deno.removeSync(askedMark(repo));
  } catch {
    // Nobody was asked about the call before this one.
  }
  if (!/dualring/i.test(`${cwd.slice(repo.root.length)} ${command.replace(/["'\\]/g, "")}`)) {
    return {};
  }
  const decision = (await import("./judge-command.ts")).judgeCommand(repo, command, cwd);
  if (decision.verdict === "ask") Deno.writeTextFileSync(statePath(repo, "asked"), "");
  return decision;
}
