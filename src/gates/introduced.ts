import { lines } from "../system/text.ts";
import type { Issue } from "./tool.ts";

/** The texts on both sides of a change, by the name that a file has now. */
export interface Texts {
  before(file: string): string | undefined;
  after(file: string): string | undefined;
}

/** One side of a file: its lines, and for each the nearest lines that both sides have. */
interface Side {
  rows: string[];
  /** The line's text is rarer on the other side, so the change may have touched it. */
  touched: boolean[];
  above: string[];
  below: string[];
}

function tally(rows: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const row of rows) counts.set(row, (counts.get(row) ?? 0) + 1);
  return counts;
}

function sideOf(text = "", otherText = ""): Side {
  // What a formatter changes within a line does not make it another line.
  const split = (whole: string) =>
    lines(whole.replaceAll("'", '"')).map((row) => row.replace(/[\s,;]+/g, ""));
  const rows = split(text);
  const [own, other] = [tally(rows), tally(split(otherText))];
  const anchors = (ordered: string[]) => {
    let last = "";
    return ordered.map((row) => {
      const anchor = last;
      if (row && other.has(row)) last = row;
      return anchor;
    });
  };
  return {
    rows,
    touched: rows.map((row) => (own.get(row) ?? 0) > (other.get(row) ?? 0)),
    above: anchors(rows),
    below: anchors(rows.toReversed()).reverse(),
  };
}

function locator(text: Texts["after"], other: Texts["after"]) {
  const sides = new Map<string, Side>();
  return (issue: Issue) => {
    const side = sides.get(issue.file) ?? sideOf(text(issue.file), other(issue.file));
    sides.set(issue.file, side);
    const at = (issue.line ?? 0) - 1;
    return {
      issue,
      // Lengths, counts and line numbers in a message move without the fault being new.
      fault: `${issue.rule} ${issue.message.split("\n", 1)[0]?.replace(/\b\d+\b/g, "0")}`,
      row: side.rows[at] ?? "",
      touched: side.touched[at] ?? false,
      above: side.above[at],
      below: side.below[at],
      around: [side.rows[at - 1], side.rows[at + 1]],
    };
  };
}

type Located = ReturnType<ReturnType<typeof locator>>;

/** Ways in which an issue can be an old one, the surest first. */
const SAMENESS: ((at: Located) => unknown[] | false)[] = [
  (at) => [at.issue.file, at.fault, at.row, at.around],
  (at) => [at.issue.file, at.fault, at.row, at.above],
  (at) => [at.issue.file, at.fault, at.row],
  // The line was edited where it stands.
  (at) => at.touched && [at.issue.file, at.fault, at.above],
  (at) => at.touched && [at.issue.file, at.fault, at.below],
  // The line moved to another file.
  (at) => at.touched && [at.fault, at.row],
  // The message quotes something that changed elsewhere, such as a type.
  (at) =>
    !at.touched && !!at.issue.column && [at.issue.file, at.issue.rule, at.row, at.issue.column],
];

/** The issues that the base does not account for. Each old issue accounts for one at most. */
export function introduced(now: readonly Issue[], old: readonly Issue[], texts: Texts): Issue[] {
  if (old.length === 0) return [...now];
  let open = now.map(locator(texts.after, texts.before));
  const spare = new Set(old.map(locator(texts.before, texts.after)));
  for (const sameness of SAMENESS) {
    const keyOf = (at: Located) => JSON.stringify(sameness(at));
    const pools = Map.groupBy(spare, keyOf);
    pools.delete("false");
    open = open.filter((at) => {
      const match = pools.get(keyOf(at))?.pop();
      return !(match && spare.delete(match));
    });
  }
  return open.map((at) => at.issue);
}

/** The issues on lines that the change wrote, for when the base cannot be examined. */
export function onChangedLines(now: readonly Issue[], texts: Texts): Issue[] {
  const locate = locator(texts.after, texts.before);
  return now.filter((issue) =>
    issue.line ? locate(issue).touched : texts.before(issue.file) !== texts.after(issue.file) ||
      issue.file === ""
  );
}
