import { placeOf } from "../findings/describe.ts";
import type { Finding } from "../findings/schema.ts";
import { clip, lines, oneLine, plural, printable, someOf } from "../system/text.ts";
import { dateOf, firstOf, type Item, listOf, type Page, type Section, SIGNATURE } from "./page.ts";
import { runItem, runSections, runSummary } from "./run-outline.ts";
import type { Report, TaskReport, Tone } from "./schema.ts";
import { summaryOf } from "./summary.ts";
import { reviewerOf, shortId } from "./timeline.ts";

const BLOCK = { lines: 12, characters: 1200 };
const RUNS_IN_FULL = 3;
const OUTCOMES = { "pass": "good", "fail": "bad", "could-not-run": "warn" } as const;

function findingItem(finding: Finding, tone: Tone, label: string, ...notes: string[]): Item {
  const detail = clip(finding.detail.trim(), BLOCK.characters);
  const [headline = "", ...rest] = lines(detail);
  const block = [...rest.slice(0, BLOCK.lines), ...rest.length > BLOCK.lines ? ["…"] : []];
  const text = `${finding.rule}: ${headline}`;
  return { tone, label, code: placeOf(finding), text, block: block.join("\n"), notes };
}

const found = (finding: Finding): Item =>
  findingItem(
    finding,
    finding.severity === "blocker" ? "bad" : "warn",
    finding.severity,
    finding.suggestion && `Fix: ${finding.suggestion}`,
  );

function questionItem(report: TaskReport, question: TaskReport["record"]["questions"][number]) {
  const { finding, ruling } = question;
  const contested = finding.contested ? `Contested: ${finding.contested}` : "";
  if (!ruling) return findingItem(finding, "warn", "no ruling", contested);
  const said = `Ruling: ${ruling.reason}`;
  if (report.inner.tree !== report.outer.tree) {
    return findingItem(finding, "warn", "ruled on another tree", contested, said);
  }
  return ruling.acceptable
    ? findingItem(finding, "good", "accepted", contested, said)
    : findingItem(finding, "bad", "upheld", contested, said);
}

function verdictItem(one: TaskReport["verdicts"][number], most: number): Item {
  return {
    tone: one.verdict === "pass" ? "good" : "bad",
    label: one.verdict,
    text: `By ${reviewerOf(one.source)} on tree ${shortId(one.tree)}, ${dateOf(one.at)}`,
    notes: [one.notes, one.lost.length > 0 ? `Lost: ${someOf(one.lost, 12)}` : ""],
    children: firstOf(one.findings, most, found, one.findings_count),
  };
}

function timelineSection({ timeline, timeline_omitted }: TaskReport, most: number): Section {
  const kept = [...timeline];
  const omitted = timeline_omitted + kept.splice(1, Math.max(kept.length - most, 0)).length;
  const oneDay = kept[0]?.at.slice(0, 10) === kept.at(-1)?.at.slice(0, 10);
  const items = kept.map(({ at, tone, text }): Item => (
    { tone, code: oneDay ? at.slice(11, 19) : at.slice(5, 16).replace("T", " "), text }
  ));
  if (omitted > 0) items.splice(1, 0, { tone: "plain", text: `${omitted} more, left out here` });
  return { title: "Timeline", count: kept.length + omitted, items, kind: "timeline", folded: true };
}

function sectionsOf(report: TaskReport, most: number): Section[] {
  const list = <T>(title: string, all: readonly T[], item: (one: T) => Item, count?: number) =>
    listOf(title, all, most, item, count);
  const { questions, waivers } = report.record;
  return [
    list("Blockers at the last check", report.blockers, found, report.blocker_count),
    list("Questions", questions, (one) => questionItem(report, one)),
    list(
      "Waivers",
      waivers,
      (one) => findingItem(one.finding, "warn", "waived", `Why: ${one.why}`),
    ),
    list("Reviews, latest first", report.verdicts.toReversed(), (one) => verdictItem(one, most)),
    list("Second opinions", report.second_opinions.toReversed(), (one) => ({
      tone: one.findings.length > 0 ? "warn" : "plain",
      label: one.outcome,
      text: `By ${one.profile}, ${dateOf(one.at)}`,
      children: firstOf(one.findings, most, found),
    })),
    {
      ...list("Gates", report.gates, ({ gate, outcome, coverage, warnings }) => ({
        // That gate only says what nothing examined, which is no pass.
        ...gate === "coverage" && outcome === "pass"
          ? { tone: "plain", label: "note" }
          : { tone: OUTCOMES[outcome], label: outcome },
        code: gate,
        text: warnings > 0 ? plural(warnings, "warning") : "",
        notes: coverage,
      })),
      kind: "compact",
    },
    {
      ...list("Caught and fixed", report.fixed, (one) => findingItem(one, "good", "fixed")),
      folded: true,
    },
    {
      ...list("Files", report.changes ?? [], (one) => (
        { tone: "plain", label: one.status, code: one.path }
      )),
      kind: "compact",
      folded: true,
    },
    timelineSection(report, most * 4),
  ];
}

const LONGEST_LINE = 1000;
const line = (text = "") => oneLine(text, LONGEST_LINE);

/** Whatever wrote a string, it is now one bounded line with nothing in it that a terminal obeys. */
const tidy = ({ tone, label, code, text, block, notes = [], children = [] }: Item): Item => ({
  tone,
  label: line(label),
  code: line(code),
  text: line(text),
  block: printable(clip(block ?? "", BLOCK.characters)).replace(/[\u2028\u2029]/g, "\n"),
  notes: notes.map((note) => line(note)).filter(Boolean),
  children: children.map(tidy),
});

/** A report as a page about its task, or else its first run. `most` bounds each list. */
export function outline({ task, runs, generated_at }: Report, most: number): Page {
  const top = task ? summaryOf(task) : runs[0] && runSummary(runs[0]);
  if (!top) throw new Error("a report needs a task or a run");
  const sections = [
    ...task ? sectionsOf(task, most) : [],
    ...task || runs.length > 1 ? [listOf("Factory runs", runs, most, runItem)] : [],
    ...runs.slice(0, RUNS_IN_FULL).flatMap((run) => runSections(run, most)),
  ];
  return {
    ...top,
    title: line(top.title),
    lead: top.lead.map((text) => line(text)),
    next: line(top.next),
    rings: top.rings.map(tidy),
    facts: top.facts.map(([name, value]) => [name, line(value)]),
    sections: sections.filter(({ items }) => items.length > 0).map((section) => (
      { ...section, title: line(section.title), items: section.items.map(tidy) }
    )),
    footer: `${SIGNATURE}, ${dateOf(generated_at)}.`,
  };
}
