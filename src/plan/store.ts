import { basename, join } from "pathe";
import { findRepo, type Repo, STATE_FOLDER, statePath } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { readDerived, writeDerived } from "../system/files.ts";
import { safeName } from "../system/hash.ts";
import { Journal } from "../system/journal.ts";
import { withLock } from "../system/lock.ts";
import { someOf } from "../system/text.ts";
import { apply, emptyPlan, type Item, itemOf, type Plan, type PlanEvent } from "./state.ts";

const ITEMS = `${STATE_FOLDER}/items`;

export const nameOf = (path: string): string => basename(path).replace(/\.queue\.md$/i, "");

const shortNameOf = (path: string) => path.replace(/^docs\/plan-queues\/|\.queue\.md$/g, "");

/** A name for an item's folder and ref, apart from those of every other queue's items. */
export const slugOf = (plan: Plan, item: Item): string =>
  `${safeName(shortNameOf(plan.path))}/${safeName(item.id)}`;

export const worktreeOf = (plan: Plan, item: Item): string => `${ITEMS}/${slugOf(plan, item)}`;

/** The checkout that the plan belongs to, also from inside an item's worktree. */
export function findHome(here: Repo = findRepo()): Repo {
  const at = here.root.lastIndexOf(`/${ITEMS}/`);
  return at < 0 ? here : findRepo(here.root.slice(0, at) || "/");
}

/** Each queue has a journal of its own, so going to another and back loses nothing. */
export function journalOf(home: Repo, path: string): Journal<PlanEvent, Plan> {
  const name = `${safeName(path)}.jsonl`;
  const file = statePath(home, "plans", name);
  // In the git folder, where `git clean` does not reach.
  const copy = home.git && join(home.git.dir, `dualring-plan-${name}`);
  return new Journal({
    file,
    format: 1,
    initial: emptyPlan,
    apply,
    recovery: `a person deletes ${
      [file, copy].filter(Boolean).join(" and ")
    } to begin the plan again`,
    mirror: copy ? { file: copy, onRestore: () => [] } : undefined,
  });
}

const currentFile = (home: Repo) => join(home.state, "plans", "current.json");

export const makeCurrent = (home: Repo, path: string): void =>
  writeDerived(currentFile(home), { format: 1, path });

export function currentPlan(home: Repo): Plan | undefined {
  const path = readDerived<{ path?: unknown }>(currentFile(home))?.path;
  const plan = typeof path === "string" ? journalOf(home, path).read() : undefined;
  return plan?.startedAt ? plan : undefined;
}

export function requirePlan(home: Repo): Plan {
  const plan = currentPlan(home);
  if (plan) return plan;
  throw refused("No plan is loaded here", "dualring plan init docs/plan-queues/<name>.queue.md");
}

export function requireItem(plan: Plan, id: string): Item {
  const item = itemOf(plan, id);
  if (item) return item;
  throw badInput(
    `${plan.path} has no item ${JSON.stringify(id)}`,
    `name one of ${someOf(plan.items.map((one) => one.id), 8)}`,
  );
}

/** A plan that is being changed. `plan` is always the latest state. */
export class Ledger {
  constructor(readonly home: Repo, public plan: Plan) {}

  record(...events: PlanEvent[]): void {
    this.plan = journalOf(this.home, this.plan.path).append(...events);
  }

  item(id: string): Item {
    return requireItem(this.plan, id);
  }
}

export const inTurn = <T>(home: Repo, step: () => Promise<T>): Promise<T> =>
  withLock(statePath(home, "plan.lock"), step);

/** Changes the present plan, one command at a time. */
export const changePlan = <T>(home: Repo, step: (ledger: Ledger) => Promise<T> | T): Promise<T> =>
  inTurn(home, async () => await step(new Ledger(home, requirePlan(home))));
