import { readText } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { oneLine } from "../../system/text.ts";
import { inert, type Update } from "../trackers/tracker.ts";
import type { Run } from "./run.ts";
import type { RunEvent } from "./state.ts";
import { runStatePath } from "./store.ts";

/** The subject of rulings on the run as a whole. No issue can have this name. */
export const WHOLE_RUN = "_run";

export const post = (
  issue: number,
  comment: string,
  more: Omit<Update, "issue"> = {},
): RunEvent => (
  { type: "post", update: { issue, comment: inert(comment), ...more } }
);

/** Puts a ruling on record: in the journal, then in the rulings file and on the issue. */
export const ruling = (subject: string, issue: number, text: string): RunEvent[] => [
  { type: "noted", subject, text: oneLine(text, 8000) },
  post(issue, text),
];

/**
 * A rulings file, whole. It is only ever added to: a person's lines stay, and a recorded ruling
 * that someone has removed is written again.
 */
export function rulingsOf(run: Run, subject: string): string {
  const file = run.jobFile(`${subject}-rulings.md`);
  const text = readText(file) ?? "";
  const missing = run.state.rulings
    .filter((one) => one.subject === subject && !text.includes(one.line))
    .map(({ line }) => `${line}\n`).join("");
  const added = missing && `${/[^\n]$/.test(text) ? "\n" : ""}${missing}`;
  if (added) Deno.writeTextFileSync(file, added, { append: true });
  return text + added;
}

export function writeRulings(run: Run): void {
  for (const subject of new Set(run.state.rulings.map((one) => one.subject))) {
    rulingsOf(run, subject);
  }
}

const lastPosted = new Map<number, number>();

/** Sends what waits to the tracker. With `spaced`, an issue that just had a comment waits longer. */
export function flush(run: Run, { spaced = false } = {}): Promise<void> {
  const due = () => {
    const { outbox } = run.state;
    const rested = (issue: number) =>
      Date.now() - (lastPosted.get(issue) ?? 0) >= run.tracker.spacingMs;
    const closing = new Set(outbox.filter(({ close }) => close).map(({ issue }) => issue));
    return outbox.filter(({ issue }) => !spaced || rested(issue) || closing.has(issue));
  };
  if (due().length === 0) return Promise.resolve();
  return withLock(runStatePath(run.home, run.name, "outbox.lock"), async () => {
    writeRulings(run);
    const updates = due();
    // Over a network each issue is marked on its own, so that a failure repeats no other's comment.
    const batches = Map.groupBy(updates, ({ issue }) => run.tracker.spacingMs > 0 ? issue : 0);
    for (const batch of batches.values()) {
      await run.tracker.apply(batch);
      run.record({ type: "posted", seqs: batch.map(({ seq }) => seq) });
      for (const { issue, comment } of batch) if (comment) lastPosted.set(issue, Date.now());
    }
  });
}
