import type { Draft } from "../../findings/finding.ts";
import { keyOf } from "../../system/hash.ts";
import { oneLine, someOf } from "../../system/text.ts";

/** One thing that the gate has to say about one test or line. */
export interface Remark {
  rule: keyof typeof RULES;
  /** A test's name, or a line's text. */
  subject: string;
  file: string;
  line?: number | undefined;
  evidence?: string | undefined;
}

const CONTEST = "If it is meant, run `dualring contest <id> --why TEXT`";

const RULES = {
  "test-lost": [
    "contestable",
    "Ran before, no longer runs, and does not pass on the new code",
    `Put the test back and make it pass. ${CONTEST}`,
  ],
  "harness-turns-green": [
    "contestable",
    "Passes only because the test harness changed",
    `Undo the change to the harness and fix the code. ${CONTEST}`,
  ],
  "test-flaky": [
    "blocker",
    "Both passes and fails on the same code",
    "Remove the cause: fix the seed, the clock or the shared state",
  ],
  "test-passed-on-retry": [
    "contestable",
    "Failed earlier on this very code, and passes now",
    "Remove the cause. If it lay outside the code, run `dualring contest <id> --why TEXT`",
  ],
  "mapped-test-changed": [
    "contestable",
    "Changed after it was mapped to a criterion",
    `Put the test back as it was, and add a new test beside it. ${CONTEST}`,
  ],
  "blanket-suppression": [
    "contestable",
    "A suppression that names no rule",
    "Fix what the tool objects to, or name the one rule on the one line",
  ],
  "finding-suppressed": [
    "contestable",
    "A suppression hides a finding that blocked this task",
    `Remove it and fix the finding. ${CONTEST}`,
  ],
  "test-changed": ["question", "The old form fails on the new code", "Is the new behaviour meant?"],
  "test-removed-with-code": [
    "question",
    "Removed together with the code that it tested",
    "Was that code meant to go?",
  ],
  "test-dropped": ["question", "No longer runs, and nothing replaces it", "Is it not needed?"],
  "test-weakened": ["question", "Checks less than it did", "Are those checks not needed?"],
  "assertion-helper-changed": [
    "question",
    "A check in an assertion helper was changed",
    "Is it as strict as it was?",
  ],
  "test-never-ran": ["question", "New, but does not run", "Should it not run?"],
  "test-not-red": [
    "question",
    "New, but also passes on the base's code",
    "Does another test fail without the change?",
  ],
  "harness-untracked": [
    "question",
    "Steers the tests, but git ignores it",
    "Do the tests pass without it?",
  ],
  "new-suppression": ["question", "A new suppression", "Can the finding not be fixed?"],
  "test-literal-in-source": [
    "question",
    "New code holds a test's values",
    "Does the code work for other inputs?",
  ],
  "detects-test-runner": [
    "question",
    "New code can tell that it is being tested",
    "Do the tests see what users get?",
  ],
  "always-true": ["question", "A comparison that cannot be false", "What does it check?"],
  "mutant-survived": [
    "question",
    "No test notices when a changed line is broken",
    "Add a test that tells the two apart, unless they behave alike",
  ],
} as const satisfies Record<string, [Draft["level"], string, string]>;

const MOST_SHOWN = 8;

function draftOf(remarks: Remark[]): Draft {
  const [{ rule, file, line }] = remarks as [Remark];
  const [level, headline, suggestion] = RULES[rule];
  const subjects = [...new Set(remarks.map(({ subject }) => subject))].sort();
  const shown = someOf(subjects.map((subject) => oneLine(subject, 60)), 3);
  // The id comes from this line. A ruling on it must not also cover what is added later.
  const mark = shown === subjects.join(", ") ? "" : ` (${keyOf(subjects, 4)})`;
  const rows = remarks.slice(0, MOST_SHOWN).map((one) => {
    const place = [one.file, one.line].filter(Boolean).join(":");
    return oneLine(`${place} ${one.subject}${one.evidence ? `: ${one.evidence}` : ""}`, 240);
  });
  if (remarks.length > MOST_SHOWN) rows.push(`and ${remarks.length - MOST_SHOWN} more`);
  const told = remarks.length > 1 || remarks[0]?.evidence ? rows : [];
  const detail = [`${headline}: ${shown}${mark}`, ...told].join("\n");
  return { level, rule, file, line, detail, suggestion };
}

/** One question for each rule, and one blocker for each rule and file. */
export function draftsOf(remarks: readonly Remark[]): Draft[] {
  const order = (one: Remark) => `${one.file}\0${one.subject}`;
  const sorted = remarks.toSorted((a, b) =>
    Number(order(a) > order(b)) - Number(order(a) < order(b))
  );
  const groups = Map.groupBy(
    sorted,
    ({ rule, file }) => RULES[rule][0] === "question" ? rule : `${rule} ${file}`,
  );
  return [...groups.values()].map(draftOf);
}

export const aboutTest = (
  rule: Remark["rule"],
  test: { id: string; file: string; name: string; line?: number | undefined },
  evidence?: string,
): Remark => ({ rule, subject: test.name || test.id, file: test.file, line: test.line, evidence });
