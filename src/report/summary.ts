import { plural, someOf } from "../system/text.ts";
import { dateOf, factsFrom, type Item, type Page, type Summary } from "./page.ts";
import type { Ring, TaskReport, Tone } from "./schema.ts";
import { reviewerOf, shortId } from "./timeline.ts";

const RING_STATES: Record<Ring["state"], [Tone, string]> = {
  "pass": ["good", "passed"],
  "fail": ["bad", "failed"],
  "could-not-run": ["warn", "could not run"],
  "stale": ["warn", "stale"],
  "altered": ["bad", "not written by dualring"],
  "none": ["plain", "not run"],
};

const HALTS: Partial<Record<TaskReport["status"], string>> = {
  escalated: "It is escalated",
  suspended: "It is suspended",
  hard_terminated: "It was terminated",
};

function ringItem(name: string, ring: Ring, result: string, by?: string): Item {
  const [tone, state] = RING_STATES[ring.state];
  const when = ring.at ? `, ${dateOf(ring.at)}` : "";
  const notes = ring.tree ? [`${result} on tree ${shortId(ring.tree)}${when}`] : [];
  return { tone, label: name, text: state, notes: by && ring.tree ? [...notes, by] : notes };
}

function ringsOf({ inner, outer, blocker_count, verdicts }: TaskReport): Item[] {
  const gates = inner.result === "fail"
    ? plural(blocker_count, "blocker")
    : inner.result === "pass"
    ? "No blocker"
    : "No answer";
  const source = verdicts.at(-1)?.source;
  const reviewer = source && `By ${reviewerOf(source)}`;
  return [
    ringItem("Inner ring: gates", inner, gates),
    ringItem("Outer ring: review", outer, `Verdict ${outer.result}`, reviewer),
  ];
}

function staleness({ stale, changed_since: files, commit }: TaskReport): string | false {
  const what = files.length > 0 ? `Changed since: ${someOf(files)}` : "It is for another change.";
  const held = commit ? `The gates' result is for commit ${shortId(commit)} as it stands. ` : "";
  return stale &&
    `The evidence is stale: it does not cover the files as they are now. ${held}${what}`;
}

function ending(report: TaskReport): string {
  const { status, open, implicit, why, inner } = report;
  if (implicit) {
    const gates = inner.result === "pass" ? "The gates passed" : "The gates have not passed";
    return `${gates}. An implicit task has no review, so it never converges.`;
  }
  const state = open
    ? HALTS[status] ?? (why ? "It is paused" : "It is still open")
    : "It was closed without converging";
  return why ? `${state}: ${why}` : `${state}.`;
}

function verdictOn(report: TaskReport): Pick<Page, "tone" | "headline"> & { why: string } {
  const { converged, status, inner, outer, open, implicit } = report;
  const both = `The gates and the review passed on the same tree, ${shortId(inner.tree ?? "")}`;
  if (converged) {
    return { tone: "good", headline: "Converged", why: `${both}, which is the present one.` };
  }
  if (status !== "converged") {
    const failed = inner.state === "fail" || outer.state === "fail" || status in HALTS;
    const tone = failed || !(open || implicit) ? "bad" : "warn";
    return { tone, headline: "Not converged", why: ending(report) };
  }
  const sound = [inner, outer].every(({ state, result }) => state === "stale" && result === "pass");
  return sound
    ? { tone: "warn", headline: "Converged earlier; stale now", why: `${both}.` }
    : { tone: "bad", headline: "Not converged", why: "The journal's evidence does not hold." };
}

/** What a pass rests on, where that is less than a reader would take for granted. */
function caveats({ record, verdicts, outer, gates }: TaskReport): (string | false)[] {
  const { waivers } = record;
  const overall = gates.find(({ gate }) => gate === "coverage");
  const unexamined = gates.filter((gate) => gate !== overall && gate.coverage.length > 0).length;
  return [
    outer.result === "pass" && verdicts.at(-1)?.source.kind === "person" &&
    "A person gave the verdict, in place of an independent reviewer.",
    waivers.length > 0 && `A person waived ${plural(waivers.length, "finding")}.`,
    ...(overall?.coverage ?? []).map((note) => `Coverage: ${note}`),
    unexamined > 0 && `${plural(unexamined, "gate")} left a note on what was not examined.`,
  ];
}

function duration(seconds: number): string {
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function factsOf({ record, open, branch, commit, inner }: TaskReport): Page["facts"] {
  const { goal, blueprint_ref, blueprint_version, steps, budget } = record;
  const effort = [
    plural(steps.inner, "check"),
    plural(steps.outer, "review"),
    `${duration(budget.time_used)} of work`,
    budget.token_used > 0 && `${budget.token_used.toLocaleString("en-US")} tokens`,
    budget.cost_used > 0 && `${budget.cost_used.toFixed(2)} USD`,
  ];
  return factsFrom({
    Goal: goal,
    Blueprint: blueprint_ref && `${blueprint_ref} (${blueprint_version})`,
    Branch: branch,
    Commit: inner.tree && (commit ? shortId(commit) : "the judged files are not those of HEAD"),
    Started: dateOf(record.started_at),
    Ended: !open && dateOf(record.ended_at),
    Effort: effort.filter(Boolean).join(", "),
  });
}

/** The top of a task's page: whether it is done, and on what evidence. */
export function summaryOf(report: TaskReport): Summary {
  const { tone, headline, why } = verdictOn(report);
  const lead = [why, staleness(report), ...caveats(report)].filter((line) => line !== false);
  return {
    title: report.task,
    tone,
    headline,
    lead,
    next: report.next ? `Next: ${report.next.split("\n", 1)[0]}` : "",
    rings: ringsOf(report),
    facts: factsOf(report),
  };
}
