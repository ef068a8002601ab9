import { join } from "pathe";
import type { Repo } from "../git/repo.ts";
import { listSnapshots } from "../git/snapshots.ts";
import { armedMark } from "../hooks/armed.ts";
import { askedMark } from "../hooks/guard-shell.ts";
import { sessionsFolder } from "../hosts/sessions.ts";
import { mirrorFile } from "../loop/store.ts";
import { exists, listDirectory, readText, remove } from "../system/files.ts";
import { receiptFile } from "./receipt.ts";

/** What hooks and read-only commands leave behind, and nobody would miss. */
const DERIVED =
  /^(\.gitignore|cache|git|journal\.jsonl(\.state)?|(seen|litter|report)\.json|.*\.lock)$/;

async function holdsHistory(repo: Repo): Promise<boolean> {
  return listDirectory(repo.state).some(({ name }) => !DERIVED.test(name)) ||
    (readText(join(repo.state, "journal.jsonl")) ?? "").includes('"type":"init"') ||
    (await listSnapshots(repo)).length > 0;
}

/** Ends dualring's hold on a worktree. The state folder stays if it records any work. */
export async function retireState(repo: Repo): Promise<void> {
  const sessions = sessionsFolder(repo);
  // From the journal's copy, a state folder that the person deletes later would come back.
  const marks = [armedMark(repo), askedMark(repo), receiptFile(repo), sessions, mirrorFile(repo)];
  for (const path of marks) if (path) remove(path);
  if (exists(repo.state) && !await holdsHistory(repo)) remove(repo.state);
}
