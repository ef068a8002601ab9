import { badInput, refused } from "../../system/errors.ts";
import { lines, oneLine } from "../../system/text.ts";
import { linesAfter } from "../jobs/report.ts";
import { post, ruling, WHOLE_RUN } from "./mirror.ts";
import type { Run } from "./run.ts";
import { issueNamed, type Question, type RunEvent, type RunState } from "./state.ts";
import { advanceCommand, commandFor, type Stop } from "./stops.ts";

export type Asking = Pick<Question, "question" | "options" | "proposed" | "why" | "issue">;

const MARKED = /(?<!non-?|not )\b(destructive|irreversible)\b/i;
const DESTROYS =
  /\b(delet|drop|destroy|eras|wip(?=e|ing)|purg|truncat|overwrit|discard|remov|revok|force[- ]?push|rewrit\w* (?:\w+ )?history|reset --hard|rm -|deploy|publish|nuk[ei]|unlink|prun[ei]|throw\w* (?:\w+ )?away|get rid|(?:clear|empty) (?:it|them|the|all|out)\b)/i;
const NEGATED = /\b(?:do not|don't|never|without|not|no)\s+[\w-]+/gi;
const PRESERVES = /\b(keep|kept|preserv|retain|back(?:ed)? (?:\w+ )?up)/i;
const DECLINES = /^\W*(no|none|neither|nothing|never|not|do not|don't|skip)\b/i;
const SPARES = /^\W*(keep|leave|preserve|retain|wait|postpone)\b|\(non-?destructive\)/i;

const saysDestroy = (text: string) => MARKED.test(text) || DESTROYS.test(text.replace(NEGATED, ""));

/**
 * An option takes its meaning from its question: "all" destroys if it answers "Delete which?", and
 * "no" if it answers "Keep it?". Doubt counts as destructive, since a person can still choose it.
 */
function isDestructive(question: string, option: string): boolean {
  if (saysDestroy(option)) return true;
  if (SPARES.test(option) || /^\W*(do not|don't|never)\s/i.test(option) && DESTROYS.test(option)) {
    return false;
  }
  if (DECLINES.test(option)) return PRESERVES.test(question) || PRESERVES.test(option);
  return saysDestroy(question);
}

/** What silence picks: the proposal if it is safe, or else the first safe option, if any. */
export const safeDefault = ({ question, options, proposed }: Asking): string | undefined =>
  [proposed, ...options].find((option) => !isDestructive(question, option));

const needsPerson = (asking: Asking, option: string) => isDestructive(asking.question, option);

/** The option that a number or a text stands for. */
function optionNamed(options: readonly string[], name: string): string {
  const bare = (text: string) => text.replace(/\s*\(.*\)$/, "").replaceAll("`", "").toLowerCase();
  const option = options.find((one) => one === name) ??
    options.find((one) => bare(one) === bare(name.trim())) ?? options[Number(name) - 1];
  if (option !== undefined) return option;
  throw badInput(
    `"${oneLine(name, 80)}" is not one of the options`,
    `choose ${options.join(" | ")}`,
  );
}

export function checkedAsking(asking: Asking): Asking {
  const options = asking.options.map((option) => oneLine(option)).filter(Boolean);
  const question = oneLine(asking.question, 1000);
  if (!question || options.length < 2) throw badInput("A ruling needs a question and two options");
  const proposed = optionNamed(options, oneLine(asking.proposed));
  return { ...asking, question, options, proposed, why: oneLine(asking.why, 1000) };
}

/** The `RULING NEEDED` lines of an agent's text. One that cannot be read is an error. */
export const askingsIn = (text: string): Asking[] =>
  linesAfter(text, /^RULING NEEDED\b/).filter((line) => !/^none\b/i.test(line)).map((line) => {
    const [question = "", options, rest] = line.split(/\|\s*(?:options|default):/i);
    if (options === undefined || rest === undefined) {
      const form = "RULING NEEDED: <question> | options: <a | b> | default: <a> — <why>";
      throw badInput(`cannot read "RULING NEEDED: ${oneLine(line, 100)}"`, `write ${form}`);
    }
    const [proposed = "", ...why] = rest.split(/\s[–—-]+\s/);
    return checkedAsking({ question, options: options.split("|"), proposed, why: why.join(" - ") });
  });

/** Records the questions that have not been asked before. */
export function ask(run: Run, askings: readonly Asking[]): RunState {
  return run.journal.update((state, add) => {
    if (state.stages.finish.state === "done") throw refused(`The run ${run.name} is finished`);
    for (const asking of askings) {
      if (state.questions.some(({ question }) => question === asking.question)) continue;
      add({ type: "asked", question: { ...asking, id: `q${state.questions.length + 1}` } });
    }
  });
}

export const undecided = (state: RunState): Question[] =>
  state.questions.filter(({ choice }) => choice === undefined);

const personsChoice = (id: string) => `only a person can decide ${id}, which may be irreversible:`;

function decision(
  run: Run,
  state: RunState,
  asked: Question,
  choice: string,
  by: Question["by"],
  why: string,
) {
  const { id, question } = asked;
  const seconds = run.config.rulingSeconds;
  const silence = seconds % 60 === 0 ? `${seconds / 60}m` : `${seconds}s`;
  const label = by === "silence"
    ? `RULING (auto, ${silence} silence)`
    : by === "veto"
    ? "VETO"
    : "RULING";
  const text = `${label}: ${choice} - ${why || "no reason given"} [${id}: ${question}]`;
  const issue = issueNamed(state, asked.issue ?? "");
  const events: RunEvent[] = [
    { type: "question", id, set: { choice, by } },
    ...ruling(WHOLE_RUN, run.intake.tracking, text),
  ];
  if (issue?.phase === "held" && asked.choice === undefined) {
    events.push({ type: "issue", slug: issue.slug, set: { phase: "pending", hold: null } });
  }
  if (state.hardStop?.startsWith(personsChoice(id))) {
    events.push({ type: "run", set: { hardStop: null } });
  }
  const { harden } = state.stages;
  // Drafts that were cut on the other answer are cut again, as long as none is filed.
  if (choice !== (asked.choice ?? asked.proposed) && harden.state === "done" && !state.freeze) {
    events.push({
      type: "stage",
      stage: "harden",
      set: { state: "waiting", ladderFrom: harden.tries },
    });
  }
  return events;
}

/** Decides a question. Only a person's veto picks a destructive option, or changes a decision. */
export function decide(
  run: Run,
  id: string,
  name: string,
  by: "answer" | "veto",
  why = "",
): string {
  let choice = "";
  run.journal.update((state, add) => {
    const asked = state.questions.find((one) => one.id === id.toLowerCase());
    if (!asked) {
      throw badInput(`The run has no question ${id}`, `dualring factory status ${run.name}`);
    }
    choice = optionNamed(asked.options, name);
    const veto = `a person runs: ${
      commandFor(run, `veto ${id} ${asked.options.indexOf(choice) + 1}`)
    }`;
    if (by === "answer" && asked.choice) throw refused(`${id} is decided: ${asked.choice}`, veto);
    if (by === "answer" && needsPerson(asked, choice)) {
      throw refused(`"${choice}" is destructive`, veto);
    }
    decision(run, state, asked, choice, by, why).forEach(add);
  });
  return choice;
}

function rulingStop(run: Run, asked: Question): Stop {
  const { id, question, options, why } = asked;
  const fallback = safeDefault(asked);
  const silence = fallback === undefined
    ? "every option is destructive, so silence stops the run"
    : `after ${run.config.rulingSeconds} s of silence: ${fallback} - ${
      fallback === asked.proposed ? why : "the proposal is destructive"
    }`;
  return {
    reason: "RULING",
    subject: id,
    evidence: [question, ...options.map((option, at) => `${at + 1}. ${option}`), silence],
    next: [
      `show this to the person; with their answer: ${commandFor(run, `answer ${id} <option>`)}`,
      `without one: ${advanceCommand(run)}`,
    ],
  };
}

/** Starts the clock of each new question, and gives what the person should be shown. */
export function announce(run: Run): Stop[] {
  const fresh = undecided(run.state).filter(({ deadline }) => deadline === undefined);
  const deadline = Date.now() + run.config.rulingSeconds * 1000;
  return fresh.map((asked) => {
    const stop = rulingStop(run, asked);
    const how = `To decide, comment \`RULING ${asked.id}: <number>\`.`;
    run.record(
      { type: "question", id: asked.id, set: { deadline } },
      post(run.intake.tracking, [`RULING PENDING ${asked.id}`, ...stop.evidence, how].join("\n")),
    );
    return stop;
  });
}

/** Settles the questions whose time is up: by the author's comment if there is one, else by default. */
export async function settleOverdue(run: Run): Promise<void> {
  const overdue = (state: RunState) =>
    undecided(state).filter(({ deadline = Infinity }) => deadline <= Date.now());
  if (overdue(run.state).length === 0) return;
  const said = (await run.tracker.comments(run.intake.tracking, run.state.authors[0] ?? ""))
    .map((comment) => /^(?:RULING|VETO) (q\d+):\s*(.*)/i.exec(lines(comment.trim())[0] ?? ""));
  run.journal.update((state, add) => {
    for (const asked of overdue(state)) {
      const name = said.findLast((found) => found?.[1]?.toLowerCase() === asked.id)?.[2]?.trim();
      const commented = asked.options.find((one, at) => one === name || `${at + 1}` === name);
      // An agent can comment under the person's login, so a comment cannot choose to destroy.
      const usable = commented && !needsPerson(asked, commented) ? commented : undefined;
      const choice = name ? usable : safeDefault(asked);
      const why = name
        ? "commented on the tracking issue"
        : choice === asked.proposed
        ? asked.why
        : "the proposal is destructive";
      if (choice) {
        decision(run, state, asked, choice, name ? "answer" : "silence", why).forEach(add);
      } else {
        const veto = commandFor(run, `veto ${asked.id} <option>`);
        const hardStop = `${personsChoice(asked.id)} ${asked.question} (${veto})`;
        add({ type: "run", set: { hardStop } });
      }
    }
  });
}
