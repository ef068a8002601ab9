import { basename } from "pathe";
import { type Repo, statePath } from "../../git/repo.ts";
import { settleTree } from "../../git/settle.ts";
import { workingTree } from "../../git/tree.ts";
import { readText } from "../../system/files.ts";
import type { ItemResult } from "./execute.ts";
import { frozenCheck } from "./frozen.ts";
import { faultsOf, grade, type GradeSettings } from "./grade.ts";

/** Runs several frozen checks on one worktree. An item that they share runs once. */
export async function gradeAll(
  worktree: Repo,
  checks: readonly { path: string; freeze: string }[],
  settings: GradeSettings,
): Promise<{ faults: string[]; evidence: string }> {
  const known = new Map<string, ItemResult>();
  const before = await workingTree(worktree);
  const faults: string[] = [];
  let evidence = "";
  for (const { path, freeze } of checks) {
    const evidenceOut = statePath(worktree, "checkruns", basename(path));
    const result = await grade({
      ...settings,
      file: path,
      check: await frozenCheck(worktree, freeze, path),
      workdir: worktree.root,
      evidenceOut,
      progressOut: statePath(worktree, "checkruns", "progress"),
      known,
    });
    faults.push(...faultsOf(result));
    evidence += `${readText(evidenceOut)}\n`;
  }
  const { changed } = await settleTree(worktree, before.tree);
  return { faults: [...faults, ...changed.map((path) => `the checks changed ${path}`)], evidence };
}
