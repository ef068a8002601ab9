import { basename, join } from "pathe";
import { inRepo, type Repo, statePath } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { converge } from "../loop/done.ts";
import { isConverged } from "../loop/next.ts";
import { situate } from "../loop/situation.ts";
import { Failure, refused } from "../system/errors.ts";
import { writeAtomic } from "../system/files.ts";
import { requireSameQueue } from "./frozen.ts";
import { planCommand } from "./outlook.ts";
import { keepRef, placeOf, sharedCommit, startingCommit, taskOf } from "./places.ts";
import type { Item, Proof } from "./state.ts";
import { type Ledger, slugOf } from "./store.ts";

/** Copies a run record to the plan's checkout, where it outlives the item's worktree. */
export function keepRunRecord(home: Repo, file: string): string {
  const kept = statePath(home, "runs", basename(file));
  if (kept !== file) writeAtomic(kept, Deno.readFileSync(file));
  return inRepo(home, kept) ?? kept;
}

/** One commit that holds exactly the item's change, under a ref that outlives its worktree. */
async function keepChange(
  { home, plan }: Ledger,
  item: Item,
  place: Repo,
  base: string,
  tree: string,
) {
  const { head } = await workingTree(home);
  const parent = await startingCommit(place, { tree: base, head });
  const ref = `refs/dualring/items/${slugOf(plan, item)}`;
  await keepRef(home, ref, await sharedCommit(place, tree, parent, item.title ?? item.id));
  return ref;
}

/** Converges an item's own task, or refuses with what that task still lacks. */
export async function completeItem(ledger: Ledger, id: string): Promise<void> {
  const { home, plan } = ledger;
  const item = ledger.item(id);
  if (item.status === "converged") return;
  const claim = planCommand("claim", id);
  if (item.status !== "in_progress") throw refused(`${id} is ${item.status}, not claimed`, claim);
  requireSameQueue(home, plan);
  const place = placeOf(home, item);
  const own = taskOf(place, item);
  if (!place || !own) {
    throw refused(`${id} has no task any more, and no other task's results count for it`, claim);
  }
  if (own.endedAt && !isConverged(await situate(place))) {
    const why = own.status === "converged" ? "its files changed after it converged" : own.status;
    throw refused(`${id} is not converged, and its task has ended (${why})`, claim);
  }
  const worktree = item.attempt?.worktree;
  const { task, file } = await converge(place).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    const where = worktree ? [`run its commands in ${join(home.root, worktree)}`] : [];
    throw new Failure(error.kind, `${id}: ${error.message}`, [...error.hints, ...where]);
  });
  const tree = task.verdict?.tree;
  if (!tree || task.startedAt !== own.startedAt) {
    throw refused(`${id}'s task ended meanwhile`, claim);
  }
  const proof: Proof = {
    base: task.base,
    tree,
    runRecord: keepRunRecord(home, file),
    ref: worktree && await keepChange(ledger, item, place, task.base, tree),
  };
  ledger.record({ type: "converged", id, proof });
}
