import type { Standing } from "../../loop/standing.ts";
import { oneLine, plural } from "../../system/text.ts";

const MARKS = { "pass": "●", "fail": "✕", "could-not-run": "?", "stale": "◌", "none": "○" };
const BAR = 10;
const UNITS: Record<string, string> = { seconds: " s", cost: " USD" };
const HALTS: Partial<Record<string, string>> = {
  escalated: "escalated",
  suspended: "suspended",
  hard_terminated: "terminated",
};

/** A bar is empty only when nothing is used, and full only at the cap. */
function gauge(name: string, { used, cap }: { used: number; cap: number }): string {
  const partly = Math.min(Math.max(Math.round(used / cap * BAR), 1), BAR - 1);
  const filled = used >= cap ? BAR : used > 0 ? partly : 0;
  const bar = "█".repeat(filled) + "░".repeat(BAR - filled);
  return `${bar} ${name} ${used}/${cap}${UNITS[name] ?? ""}`;
}

function innerRing({ state, blockers, questions }: NonNullable<Standing["inner"]>): string {
  const words = {
    "pass": "gates passed",
    "fail": plural(blockers, "blocker"),
    "could-not-run": "a gate could not run",
    "stale": "stale: the tree has changed",
    "none": "gates not run",
  };
  const asked = questions > 0 ? `, ${plural(questions, "open question")}` : "";
  return `${MARKS[state]} ${words[state]}${asked}`;
}

function outerRing({ state, verdict, reviewing }: NonNullable<Standing["outer"]>): string {
  const words = {
    "pass": "review passed",
    "fail": `review said ${verdict}`,
    "could-not-run": "the review could not run",
    "stale": `stale: ${verdict} was for another tree`,
    "none": "not reviewed",
  };
  return reviewing ? `${MARKS.none} a review is running` : `${MARKS[state]} ${words[state]}`;
}

function headline({ task, status, converged, implicit, parked, paused }: Standing): string {
  if (converged) return `${task}: converged`;
  if (status === "converged") return `${task}: not converged any more`;
  const states = [HALTS[status ?? ""], paused && "paused", parked && "parked"].filter(Boolean);
  const kind = implicit ? "gates only, not converged" : "not converged";
  return `${task}: ${[...states, kind].join(", ")}`;
}

/** The two rings, the breakers and the next step, in a few lines. */
export function statusPicture(standing: Standing): string {
  const { task, open, implicit, inner, outer, limits, blueprint, paused, next } = standing;
  if (task === null || !inner || !outer) return `No task is open.\nNext: ${next}`;
  const row = (name: string, value: string) => `  ${name.padEnd(12)}${value}`;
  const gauges = Object.entries(open && !implicit ? limits : {}).filter(([, { cap }]) => cap > 0);
  return [
    headline(standing),
    row("inner ring", innerRing(inner)),
    !implicit && row("outer ring", outerRing(outer)),
    ...gauges.map(([name, limit], at) => row(at === 0 ? "breakers" : "", gauge(name, limit))),
    open && blueprint && row("blueprint", oneLine(blueprint)),
    paused && row("paused", oneLine(paused)),
    `Next: ${next}`,
  ].filter(Boolean).join("\n");
}
