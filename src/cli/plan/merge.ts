import { findRepo } from "../../git/repo.ts";
import { mergeWaiting } from "../../plan/merge.ts";
import { changePlan, findHome, type Ledger } from "../../plan/store.ts";
import { exists } from "../../system/files.ts";
import { shellWord } from "../../system/text.ts";
import { command, type Output } from "../command.ts";
import { report } from "./report.ts";

/** Takes a step on one item, and then merges whatever was waiting for the checkout. */
export function mergeAfter(
  step: (ledger: Ledger) => Promise<{ id: string; said: string[] }>,
): Promise<Output> {
  const here = findRepo();
  const home = findHome(here);
  // The folder that we stand in may be a worktree that is about to go.
  Deno.chdir(home.root);
  return changePlan(home, async (ledger) => {
    const { id, said } = await step(ledger);
    const merges = await mergeWaiting(ledger);
    const { status, proof } = ledger.item(id);
    if (!exists(here.root)) said.push(`This worktree is gone: cd ${shellWord(home.root)}`);
    const json = { item_id: id, status, run_record: proof?.runRecord };
    return { ...report(ledger.plan, json, said, merges), exit: status === "in_progress" ? 1 : 0 };
  });
}

export default command({
  summary: "Bring converged items' work from their worktrees into the plan's checkout",
  details: "`complete` does this by itself. Run it when a merge had to wait.",
  example: "dualring plan merge",
  run() {
    const home = findHome();
    Deno.chdir(home.root);
    return changePlan(home, async (ledger) => {
      const merges = await mergeWaiting(ledger);
      const exit = merges.every(({ outcome }) => outcome === "merged") ? 0 : 1;
      return { ...report(ledger.plan, {}, [], merges), exit };
    });
  },
});
