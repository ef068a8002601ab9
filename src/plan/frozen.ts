import { commandOn, reviseCommand } from "../anchors/advice.ts";
import { onDisk } from "../anchors/forms.ts";
import { lifts } from "../anchors/record.ts";
import { type Anchor, isFrozen, pinOf } from "../anchors/rule.ts";
import type { Repo } from "../git/repo.ts";
import { refused } from "../system/errors.ts";
import type { Plan } from "./state.ts";

/** How a queue file stands to the one that the plan was loaded from. */
export function driftOf(plan: Plan, now: Anchor): "none" | "revised" | "tampered" {
  const revised = now.record.some((entry) => lifts(entry) && !plan.seals.includes(entry.seal));
  if (revised) return "revised";
  return now.text !== undefined && pinOf(now.path, now.text).digest === plan.digest
    ? "none"
    : "tampered";
}

export const tampered = (path: string) =>
  refused(
    `${path} is not as it was frozen when the plan was loaded`,
    `go back to the plan's branch, or run: ${commandOn("restore", path)}`,
    `or a person accepts the change: ${reviseCommand(path)}`,
  );

/** Work goes on only under the very queue that was loaded. */
export function requireSameQueue(home: Repo, plan: Plan): void {
  const now = onDisk(home, plan.path);
  const drift = driftOf(plan, now);
  if (drift === "tampered") throw tampered(plan.path);
  if (drift === "none") return;
  const freeze = isFrozen(now) ? "" : `${commandOn("freeze", plan.path)}, then `;
  throw refused(`${plan.path} was revised`, `${freeze}dualring plan sync`);
}
