import { join } from "pathe";
import { commandOn } from "../anchors/advice.ts";
import { onDisk } from "../anchors/forms.ts";
import { isFrozen } from "../anchors/rule.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { overlayTree, treeOf } from "../git/objects.ts";
import { findRepo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { createWorktree, removeWorktree } from "../git/worktrees.ts";
import { isGoverning } from "../loop/bounds.ts";
import { openTask } from "../loop/state.ts";
import { readState } from "../loop/store.ts";
import { refused } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { oneLine, someOf } from "../system/text.ts";
import { requireSameQueue } from "./frozen.ts";
import { blueprintOf } from "./goal.ts";
import { breakerOf, planCommand, resolveCommand, undecided } from "./outlook.ts";
import { Claims } from "./overlap.ts";
import { openAttempt, placeOf, startingCommit, taskOf, withoutLeftover } from "./places.ts";
import { type Item, itemOf, type Leftover, progressOf } from "./state.ts";
import { type Ledger, worktreeOf } from "./store.ts";

export interface Claimed {
  item: Item;
  goal: string | undefined;
  /** Work that was already in the checkout and now counts as this item's. */
  inherited: Leftover | undefined;
}

const worksHere = (item: Item) => item.status === "in_progress" && !item.attempt?.worktree;

function requireClaimable({ home, plan }: Ledger, item: Item): void {
  const { id } = item;
  if (item.status === "converged") throw refused(`${id} has converged`, "dualring plan next");
  if (item.status === "skipped" || item.halted) {
    const why = item.halted ? "was stopped by a breaker" : "was skipped";
    throw refused(`${id} ${why}`, `a person reopens it: ${planCommand("resume", id)}`);
  }
  const task = item.status === "in_progress" && taskOf(placeOf(home, item), item);
  if (task && !task.endedAt) {
    const where = item.attempt?.worktree ?? "this checkout";
    throw refused(`${id} is claimed already, in ${where}`, "dualring plan next");
  }
  const waits = item.dependsOn.flatMap((other) => itemOf(plan, other) ?? [])
    .filter((other) => progressOf(other) !== "done")
    .map((other) => `${other.id} (${other.unmerged ? "not merged" : other.status})`);
  if (waits.length > 0) throw refused(`${id} depends on ${someOf(waits)}`, "dualring plan next");
  const [decision] = undecided(item);
  if (decision) {
    throw refused(
      `${id} has an open decision: ${oneLine(decision.question ?? decision.id)}`,
      resolveCommand(item, decision.id),
    );
  }
  const path = blueprintOf(item, plan);
  if (path && !isFrozen(onDisk(home, path))) {
    throw refused(
      `${id} rests on ${path}, which is missing or not frozen`,
      commandOn("freeze", path),
    );
  }
}

function requireApart({ plan }: Ledger, items: readonly Item[]): void {
  const claims = new Claims();
  for (const other of plan.items) {
    if (progressOf(other) === "running" && !items.includes(other)) {
      claims.add(other.id, other.files);
    }
  }
  for (const { id, files } of items) {
    const clash = claims.clash(files);
    if (clash) {
      throw refused(
        `${id} and ${clash.owner} both touch ${oneLine(clash.file)}`,
        `claim ${id} once ${clash.owner} is complete`,
      );
    }
    claims.add(id, files);
  }
}

/** The checkout's files, less any work in them that is still to be judged. */
async function cleanPosition({ home, plan }: Ledger) {
  const now = await workingTree(home);
  const task = openTask(readState(home));
  const holder = plan.items.find(worksHere);
  const base = task && !task.implicit ? task.base : holder?.attempt?.base;
  if (!base) return { ...now, tree: await withoutLeftover(home, plan, now.tree) };
  const touched = touchedPaths(await changesBetween(home, base, now.tree));
  return { ...now, tree: await overlayTree(home, base, now.tree, touched.filter(isGoverning)) };
}

async function claimInWorktree(ledger: Ledger, item: Item) {
  const { home, plan } = ledger;
  const worktree = worktreeOf(plan, item);
  const path = join(home.root, worktree);
  if (item.attempt?.worktree && exists(join(path, ".git"))) {
    const place = findRepo(path);
    const base = taskOf(place, item)?.base ?? item.attempt.base;
    return await openAttempt(ledger, item, place, { base, worktree });
  }
  // What a claim that was cut short has left. Any work in it is kept under a ref.
  if (exists(path)) await removeWorktree(home, path);
  const commit = await startingCommit(home, await cleanPosition(ledger));
  const place = await createWorktree(home, { path, commit });
  return await openAttempt(ledger, item, place, { base: await treeOf(place, commit), worktree });
}

async function claimHere(ledger: Ledger, item: Item) {
  const { home, plan } = ledger;
  let base = worksHere(item) ? taskOf(home, item)?.base ?? item.attempt?.base : undefined;
  if (!base && plan.leftover) {
    const tree = openTask(readState(home))?.base ?? (await workingTree(home)).tree;
    base = await withoutLeftover(home, plan, tree);
  }
  return await openAttempt(ledger, item, home, { base });
}

/** What a blocked or skipped item left, as far as it is still in the files. */
async function stillThere({ home, plan }: Ledger): Promise<Leftover | undefined> {
  if (!plan.leftover) return undefined;
  const { tree } = await workingTree(home);
  const files = touchedPaths(
    await changesBetween(home, await withoutLeftover(home, plan, tree), tree),
  );
  return files.length > 0 ? { ...plan.leftover, files } : undefined;
}

/**
 * Opens a task for each item, after checking them all. One item alone works in the plan's
 * checkout if that is free; any other gets a worktree.
 */
export async function claimItems(ledger: Ledger, ids: readonly string[], apart: boolean) {
  const { home, plan } = ledger;
  const items = [...new Set(ids)].map((id) => ledger.item(id));
  requireSameQueue(home, plan);
  const { action, reason, fix = "" } = breakerOf(plan);
  if (action !== "ok") throw refused(`The plan is stopped: ${reason}`, fix);
  for (const item of items) requireClaimable(ledger, item);
  requireApart(ledger, items);

  const crowded = apart || items.length > 1 ||
    plan.items.some((item) => progressOf(item) === "running");
  const needsWorktree = (item: Item) =>
    !worksHere(item) && (crowded || !!(item.attempt?.worktree && placeOf(home, item)));
  if (!home.git && items.some(needsWorktree)) {
    throw refused("Items that run side by side need a git worktree each", "claim one at a time");
  }
  const claimed: Claimed[] = [];
  for (const item of items) {
    const away = needsWorktree(item);
    const inherited = away ? undefined : await stillThere(ledger);
    const { goal } = await (away ? claimInWorktree : claimHere)(ledger, item);
    claimed.push({ item: ledger.item(item.id), goal, inherited });
  }
  return claimed;
}
