import { join } from "pathe";
import { missingDependencies } from "../../git/installers.ts";
import { type Claimed, claimItems } from "../../plan/claim.ts";
import { planCommand } from "../../plan/outlook.ts";
import { changePlan, findHome } from "../../plan/store.ts";
import { shellWord, someOf } from "../../system/text.ts";
import { command } from "../command.ts";

function describe({ item, goal, inherited }: Claimed, home: string, worktree?: string): string {
  const missing = worktree ? missingDependencies(home, worktree) : [];
  return [
    `Claimed ${item.id}.${worktree ? ` Work in its worktree: cd ${shellWord(worktree)}` : ""}`,
    ...missing.map(({ folder, install }) =>
      `It has no ${folder} yet. ${install ? `Run there: ${install}` : "Install one there first."}`
    ),
    goal !== item.id && goal,
    item.files.length > 0 && `Files: ${someOf(item.files, 12)}`,
    inherited && inherited.item !== item.id &&
    `What ${inherited.item} left unreviewed now counts as this item's: ${someOf(inherited.files)}`,
    "Then `dualring check`, `dualring review`" +
    `${item.hetero ? ", `dualring hetero-review`" : ""} and \`${
      planCommand("complete", item.id)
    }\`.`,
  ].filter(Boolean).join("\n");
}

export default command({
  summary: "Open a task for each item; items that run side by side get a worktree each",
  example: "dualring plan claim I1",
  operands: ["<items...>"],
  options: { worktree: { help: "use a worktree even if this checkout is free" } },
  run: ([ids], options) =>
    changePlan(findHome(), async (ledger) => {
      const claims = await claimItems(ledger, ids, options.worktree);
      const placeOf = ({ item }: Claimed) =>
        item.attempt?.worktree && join(ledger.home.root, item.attempt.worktree);
      const items = claims.map((claim) => ({
        item_id: claim.item.id,
        status: claim.item.status,
        attempt: claim.item.attempts,
        hetero: claim.item.hetero ? "on" : "off",
        worktree: placeOf(claim) ?? null,
        goal: claim.goal,
      }));
      return {
        json: { ...items.length === 1 && items[0], items },
        text: claims.map((claim) => describe(claim, ledger.home.root, placeOf(claim))).join("\n\n"),
      };
    }),
});
