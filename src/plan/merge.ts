import { join } from "pathe";
import { loadConfig } from "../config/load.ts";
import { describeFindings, describeNotRun } from "../findings/describe.ts";
import { findingsOf, isBlocker, outcomeOf } from "../findings/finding.ts";
import { userGit } from "../git/git.ts";
import { mergeTrees } from "../git/merge-trees.ts";
import { carry } from "../git/moves.ts";
import type { Repo } from "../git/repo.ts";
import { restoreSnapshot } from "../git/restore.ts";
import { keepSnapshot } from "../git/snapshots.ts";
import { type Position, workingTree } from "../git/tree.ts";
import { createWorktree, removeWorktree, shareTree } from "../git/worktrees.ts";
import { withExcuses } from "../loop/excuses.ts";
import { openTask } from "../loop/state.ts";
import { readState, record } from "../loop/store.ts";
import { messageOf } from "../system/errors.ts";
import { someOf } from "../system/text.ts";
import { planCommand } from "./outlook.ts";
import { openAttempt, placeOf, startingCommit, taskOf } from "./places.ts";
import type { Item, Proof } from "./state.ts";
import { type Ledger, worktreeOf } from "./store.ts";

export interface Merge {
  item_id: string;
  /** `waiting` needs only `plan merge` again. `reopened` needs work in the item's worktree. */
  outcome: "merged" | "waiting" | "reopened";
  detail: string;
}

/** Makes a checkout's files those of a tree. Its index stays, and the result can be undone. */
async function become(repo: Repo, item: Item, tree: string) {
  const { head } = await workingTree(repo);
  return await restoreSnapshot(repo, await keepSnapshot(repo, item.id, "passed", { tree }, head));
}

/** Merged work has been judged, so it is no part of whatever change is measured here next. */
async function absorb(home: Repo, from: string, to: string): Promise<void> {
  const state = readState(home);
  const past = (tree: string) => carry(home, tree, [{ from, to }]);
  if (state.baseline) record(home, { type: "baseline", tree: await past(state.baseline.tree) });
  const task = openTask(state);
  if (!task) return;
  const [base, { head, branch }] = [await past(task.base), task];
  record(home, { type: "moved", base, head, branch, safe: { tree: base } });
}

/** Puts the merged files into the item's worktree, on top of the checkout as it is now. */
async function stage(ledger: Ledger, item: Item, now: Position, tree: string): Promise<Repo> {
  const { home, plan } = ledger;
  const commit = await startingCommit(home, now);
  await shareTree(home, tree);
  const path = join(home.root, worktreeOf(plan, item));
  const place = placeOf(home, item) ?? await createWorktree(home, { path, commit });
  await become(place, item, tree);
  await userGit(place.root)(["reset", "-q", commit]);
  return place;
}

/** The inner ring on what the item's change does to the checkout as it has become. */
async function judgeTogether(place: Repo, item: Item, base: string) {
  const { tree, oversized } = await workingTree(place);
  const task = taskOf(place, item);
  const config = await loadConfig(place, base);
  const request = {
    repo: place,
    base,
    tree,
    config,
    blueprint: task?.blueprint?.path,
    slow: false,
  };
  const { gates } = await (await import("../loop/ring.ts")).runRing(request, undefined, oversized);
  return withExcuses(gates, task ?? { waivers: {}, contests: {} });
}

async function mergeItem(ledger: Ledger, item: Item, proof: Proof): Promise<Merge> {
  const { home, plan } = ledger;
  const worktree = worktreeOf(plan, item);
  const result = (outcome: Merge["outcome"], detail: string) => ({
    item_id: item.id,
    outcome,
    detail,
  });
  const waiting = (why: string) =>
    result("waiting", `${item.id} is not merged yet: ${why}. Its work is kept as ${proof.ref}.`);

  const here = plan.items.find((one) => one.status === "in_progress" && !one.attempt?.worktree);
  const open = openTask(readState(home));
  const holder = here?.id ?? (open && !open.implicit ? open.id : undefined);
  if (holder) return waiting(`${holder} is being worked on in this checkout`);

  const now = await workingTree(home);
  const { tree, conflicts } = await mergeTrees(home, proof.base, now.tree, proof.tree);
  if (conflicts.length > 0 || (tree !== proof.tree && tree !== now.tree)) {
    const place = await stage(ledger, item, now, tree);
    const gates = conflicts.length > 0 ? [] : await judgeTogether(place, item, now.tree);
    if (conflicts.length > 0 || outcomeOf(gates) === "fail") {
      await openAttempt(ledger, item, place, { base: now.tree, worktree });
      const why = conflicts.length > 0
        ? ` It conflicts in ${someOf(conflicts)}.`
        : ` Together they fail:\n${describeFindings(findingsOf(gates).filter(isBlocker), 1000)}\n`;
      return result(
        "reopened",
        `${item.id} is open again, since the checkout changed meanwhile.${why} ${worktree} now holds ` +
          `both. Mend it there, then check, review and \`${planCommand("complete", item.id)}\`.`,
      );
    }
    if (outcomeOf(gates) !== "pass") {
      return waiting(`a gate could not run (${describeNotRun(gates)})`);
    }
    if ((await workingTree(home)).tree !== now.tree) {
      return waiting("the checkout changed just now");
    }
  }
  const undo = tree === now.tree ? undefined : (await become(home, item, tree)).undo;
  await absorb(home, now.tree, tree);

  const place = placeOf(home, item);
  const later = place && ![tree, proof.tree].includes((await workingTree(place)).tree);
  const tidied = await removeWorktree(home, join(home.root, worktree)).then(
    (kept) => later && kept ? ` Edits made after it converged are kept as ${kept}.` : "",
    (error) => ` Its worktree stays: ${messageOf(error)}.`,
  );
  ledger.record({ type: "merged", id: item.id });
  const back = undo ? ` (undo: dualring snapshot restore ${undo.id})` : "";
  return result("merged", `${item.id}'s work is in this checkout, uncommitted${back}.${tidied}`);
}

/**
 * Brings the work of converged items from their worktrees into the plan's checkout, one by one.
 * The checkout changes only to a tree on which the gates have passed.
 */
export async function mergeWaiting(ledger: Ledger): Promise<Merge[]> {
  const merges: Merge[] = [];
  for (const item of ledger.plan.items) {
    if (item.unmerged && item.proof) merges.push(await mergeItem(ledger, item, item.proof));
  }
  return merges;
}
