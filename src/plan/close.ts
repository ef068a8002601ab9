import { join } from "pathe";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import type { Repo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { removeWorktree } from "../git/worktrees.ts";
import { isGoverning } from "../loop/bounds.ts";
import { closeTask } from "../loop/control.ts";
import { situate } from "../loop/situation.ts";
import { isHalted } from "../loop/task.ts";
import { refused } from "../system/errors.ts";
import { keepRunRecord } from "./complete.ts";
import { planCommand } from "./outlook.ts";
import { placeOf, taskOf } from "./places.ts";
import type { Leftover } from "./state.ts";
import type { Ledger } from "./store.ts";

async function leftIn(home: Repo, item: string, base: string): Promise<Leftover | undefined> {
  const changes = await changesBetween(home, base, (await workingTree(home)).tree);
  const files = touchedPaths(changes).filter((path) => !isGoverning(path));
  return files.length > 0 ? { item, base, files } : undefined;
}

/**
 * Ends an item without converging it. No file of the checkout changes. A blocked item keeps its
 * worktree for another try; a skipped one's work is kept under a ref.
 */
export async function closeItem(
  ledger: Ledger,
  id: string,
  type: "blocked" | "skipped",
  why: string,
) {
  const { home } = ledger;
  const item = ledger.item(id);
  if (item.status === "converged" && !(item.unmerged && type === "skipped")) {
    throw refused(`${id} has converged`, "dualring plan next");
  }
  if (item.status === "skipped") {
    throw refused(`${id} was skipped`, `a person reopens it: ${planCommand("resume", id)}`);
  }
  const place = item.attempt && placeOf(home, item);
  const task = taskOf(place, item);
  const base = task?.base ?? item.attempt?.base;
  let runRecord: string | undefined;
  if (place && task && !task.endedAt) {
    const status = type === "blocked" ? "suspended" : "skipped";
    runRecord = keepRunRecord(home, (await closeTask(await situate(place), status, why)).file);
  }
  const worktree = item.attempt?.worktree;
  const leftover = base && !worktree ? await leftIn(home, id, base) : undefined;
  const kept = worktree && type === "skipped"
    ? await removeWorktree(home, join(home.root, worktree))
    : undefined;
  ledger.record({ type, id, why, base, halted: !!task && isHalted(task), leftover, kept });
  return { item: ledger.item(id), runRecord, leftover, snapshot: task?.safe.snapshot };
}
