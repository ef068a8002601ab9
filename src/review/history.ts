import { isBlocker } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import type { LoopEvent, Source, Verdict } from "../loop/events.ts";
import { mergeFindings } from "./judge.ts";

/** How thorough a review was, kept with its verdict. */
export interface Depth {
  security?: boolean;
  /** The profiles that answered in its debate. */
  challengers?: string[];
}

export type ReviewSource = Source & Depth & { agents?: string[] };

/** What a task's earlier reviews mean for the next one. */
export interface History {
  /** The verdicts that no person has set aside since, oldest first. */
  binding: Verdict[];
  last: Verdict | undefined;
  /** Blockers of earlier reviews and second opinions that no review has closed. */
  open: Finding[];
  /** Reviews in a row that did not pass. */
  rejections: number;
}

export function historyOf(events: readonly LoopEvent[]): History {
  const history: History = { binding: [], last: undefined, open: [], rejections: 0 };
  for (const event of events) {
    if (event.type === "second-opinion") {
      history.open = mergeFindings([...history.open, ...event.findings.filter(isBlocker)]);
    } else if (event.type === "outer-verdict") {
      const { verdict, findings, rulings, source } = history.last = event.verdict;
      const closed = new Set(rulings.filter((one) => one.acceptable).map(({ id }) => id));
      const kept = verdict === "pass" && source.kind === "person" ? [] : history.open;
      history.open = mergeFindings([
        ...findings.filter(isBlocker),
        ...kept.filter(({ id }) => !closed.has(id)),
      ]);
      history.binding.push(event.verdict);
      history.rejections = verdict === "pass" ? 0 : history.rejections + 1;
    } else if (event.type === "waive") history.binding = [];
    else if (event.type === "blueprint-revised" || (event.type === "resume" && event.accepted)) {
      Object.assign(history, { binding: [], rejections: 0 });
    }
  }
  return history;
}

/** The rejection that stands for a change. Asking again is not a way to a better answer. */
export function rejectionOf({ binding }: History, base: string, tree: string): Verdict | undefined {
  const verdict = binding.findLast((one) => one.tree === tree && one.base === base);
  return verdict?.verdict === "pass" ? undefined : verdict;
}

/** Whether a pass was at least as thorough as the review that is asked for now. */
export function isAsThorough(source: ReviewSource, { security, challengers = [] }: Depth): boolean {
  return (!security || source.security === true) &&
    challengers.every((name) => source.challengers?.includes(name));
}
