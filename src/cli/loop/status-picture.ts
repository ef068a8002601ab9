import type { Standing } from "../../loop/standing.ts";
import { oneLine, plural } from "../../system/text.ts";

const MARKS = { "pass": "●", "fail": "✕", "could-not-run": "?", "stale": "◌", "none": "○" };
const BAR = 10;

function gauge(name: string, { used, cap }: { used: number; cap: number }): string {
  const filled = Math.min(BAR, Math.ceil(used / cap * BAR));
  return `${name.padEnd(10)} ${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${used}/${cap}`;
}

function innerRing({ state, blockers, questions }: NonNullable<Standing["inner"]>): string {
  const words = {
    "pass": "passed",
    "fail": plural(blockers, "blocker"),
    "could-not-run": "could not run",
    "stale": "stale: the tree has changed",
    "none": "not run",
  };
  return `${MARKS[state]} ${words[state]}${
    questions > 0 ? `, ${plural(questions, "open question")}` : ""
  }`;
}

function outerRing({ state, verdict, reviewing }: NonNullable<Standing["outer"]>): string {
  if (reviewing) return `${MARKS.none} a review is running`;
  if (state === "stale") return `${MARKS.stale} stale: ${verdict} was for another tree`;
  return `${MARKS[state]} ${
    state === "could-not-run" ? "could not run" : verdict ?? "not reviewed"
  }`;
}

/** The two rings, the breakers and the next step, in a few lines. */
export function statusPicture(standing: Standing): string {
  const { task, status, converged, inner, outer, limits, paused, parked, next } = standing;
  if (task === null || !inner || !outer) return `No task is open.\nNext: ${next}`;
  const ending = converged
    ? "converged"
    : status === "converged"
    ? "not converged any more"
    : `${status}, not converged`;
  const row = (name: string, value: string) => `  ${name.padEnd(9)}${value}`;
  const gauges = Object.entries(standing.open ? limits : {}).filter(([, { cap }]) => cap > 0);
  return [
    `${task}: ${ending}${parked ? ", parked" : ""}`,
    row("inner", innerRing(inner)),
    !standing.implicit && row("outer", outerRing(outer)),
    ...gauges.map(([name, limit], at) => row(at === 0 ? "limits" : "", gauge(name, limit))),
    paused && row("paused", oneLine(paused)),
    `Next: ${next}`,
  ].filter(Boolean).join("\n");
}
