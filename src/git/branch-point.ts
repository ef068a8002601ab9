import { treeGit } from "./git.ts";
import type { Repo } from "./repo.ts";
import type { Position } from "./tree.ts";

/** The commit that was checked out by the latest switch of branch, before any work on it. */
export async function branchPoint(repo: Repo, now: Position): Promise<string | null> {
  const switches = ["log", "-g", "-1", "--grep-reflog=^checkout: ", "--grep-reflog=^Branch: "];
  return await treeGit(repo).maybe([...switches, "--format=%H", "HEAD", "--"]) || now.head;
}
