import { plural } from "../system/text.ts";
import { dateOf, factsFrom, type Item, listOf, type Section, type Summary } from "./page.ts";
import type { RunReport } from "./runs.ts";
import type { Tone } from "./schema.ts";
import { shortId } from "./timeline.ts";

type Issue = RunReport["issues"][number];

const STAGE_TONES: Record<string, Tone> = { done: "good", running: "warn", held: "bad" };
const DECIDERS = { silence: "by default, in silence", answer: "by an answer", veto: "by a veto" };
const HELD = ["PHASE0", "BLOCKED", "FAILED", "CONFLICT", "STALL"];

const issuesIn = (run: RunReport, ...phases: string[]) =>
  run.issues.filter(({ phase }) => phases.includes(phase)).length;

/** What a finished run went without. */
function gapsOf(run: RunReport): string[] {
  const dropped = issuesIn(run, "DROPPED");
  const skipped = run.stages.filter(({ name, state }) =>
    state === "skipped" && (name === "final-review" || name === "integrate")
  );
  return [
    ...dropped > 0 ? [`It dropped ${plural(dropped, "issue")}.`] : [],
    ...skipped.map(({ name }) => `It skipped the stage ${name}.`),
  ];
}

function standingOf(run: RunReport): [Tone, string] {
  if (run.state === "FINISHED") {
    if (run.closing_faults.length > 0) return ["bad", "Finished, not verified"];
    return gapsOf(run).length > 0 ? ["warn", "Finished with gaps"] : ["good", "Finished"];
  }
  if (run.stopped) return ["bad", "Stopped, not finished"];
  const waits = issuesIn(run, ...HELD) > 0 || run.stages.some(({ state }) => state === "held") ||
    run.questions.some(({ choice }) => choice === undefined);
  return ["warn", waits ? "Waiting for a ruling" : "Not finished"];
}

export function runSummary(run: RunReport): Summary {
  const [tone, headline] = standingOf(run);
  const { issues, stopped, closing_faults: faults, spent } = run;
  const idle = run.state === "ACTIVE" && !stopped && !run.advancing;
  return {
    title: run.run,
    tone,
    headline,
    lead: [
      `The factory has merged ${issuesIn(run, "MERGED")} of ${plural(issues.length, "issue")}.`,
      ...stopped ? [`It is stopped: ${stopped}`] : [],
      ...faults.length > 0 ? [`The closing test found ${plural(faults.length, "fault")}.`] : [],
      ...gapsOf(run),
    ],
    next: idle ? `Next: Run \`dualring factory advance ${run.run}\`.` : "",
    rings: [],
    facts: factsFrom({
      "Goal": run.goal,
      "Branch": run.branch,
      "Delivered": run.pull_request,
      "Checks": run.lane === "architect-fast"
        ? "none frozen: the fast lane"
        : run.freeze && `frozen at ${shortId(run.freeze)}`,
      "Started": run.created && dateOf(run.created),
      "Last step": dateOf(run.updated),
      "Spent": spent.tokens > 0 &&
        `${spent.tokens.toLocaleString("en-US")} tokens, ${spent.cost.toFixed(2)} USD`,
    }),
  };
}

function issueItem(issue: Issue): Item {
  const { phase, number, title, attempts, merge, changed_lines, blocked_by, last_command } = issue;
  const idle = phase === "QUEUED" || phase === "READY";
  const history = [
    issue.fix && "fix wave",
    phase === "QUEUED" && blocked_by.length > 0 && `after #${blocked_by.join(", #")}`,
    attempts.length > 0 && `${plural(attempts.length, "attempt")} by ${attempts.at(-1)?.route}`,
    merge && `${plural(changed_lines, "line")} in ${shortId(merge)}`,
  ];
  return {
    tone: phase === "MERGED" ? "good" : HELD.includes(phase) ? "bad" : idle ? "plain" : "warn",
    label: phase.toLowerCase(),
    code: `#${number}`,
    text: title,
    block: [...issue.evidence.slice(0, 6), ...last_command ? [`$ ${last_command}`] : []].join("\n"),
    notes: [history.filter(Boolean).join("; ")],
  };
}

const questionItem = ({ id, question, choice, by }: RunReport["questions"][number]): Item => ({
  tone: by === undefined || by === "silence" ? "warn" : "good",
  label: by ? "decided" : "open",
  code: id,
  text: question,
  notes: by ? [`Decided ${DECIDERS[by]}: ${choice}`] : [],
});

/** A run in one item, for a page whose subject is something else. */
export function runItem(run: RunReport): Item {
  const { tone, headline, lead } = runSummary(run);
  return { tone, label: headline, code: run.run, text: run.goal, notes: [lead.join(" ")] };
}

export function runSections(run: RunReport, most: number): Section[] {
  const title = (part: string) => `Run ${run.run}: ${part}`;
  // What needs someone comes first, so that a cut list never hides it.
  const urgency = ({ phase }: Issue) => HELD.includes(phase) ? 0 : phase === "DROPPED" ? 1 : 2;
  const issues = run.issues.toSorted((a, b) => urgency(a) - urgency(b));
  const stages = listOf(title("stages"), run.stages, Infinity, ({ name, state, note }) => (
    { tone: STAGE_TONES[state] ?? "plain", code: name, text: note ? `${state}: ${note}` : state }
  ));
  return [
    { ...stages, kind: "timeline" },
    listOf(title("closing faults"), run.closing_faults, most, (text) => ({ tone: "bad", text })),
    listOf(title("issues"), issues, most * 4, issueItem),
    listOf(title("questions"), run.questions, most, questionItem),
    listOf(title("rulings, latest first"), run.rulings.toReversed(), most, ({ subject, line }) => (
      { tone: "plain", code: subject, text: line }
    )),
  ];
}
