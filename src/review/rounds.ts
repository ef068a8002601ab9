import type { ProgressEvent } from "./progress-events.ts";
import type { Progress } from "./progress.ts";

/** `accepted` is a finding that all sides agree on and that the verdict will carry. */
export type Action = "accepted" | "fixed" | "rejected" | "escalated";

/** What the rules need to know of a round, whether it is about code or a document. */
export interface Round {
  raised: readonly { id: string; blocker: boolean; action: Action | undefined }[];
}

export interface Rules {
  cap: number;
  /** Rounds in a row that must bring no new blocker. */
  quiet: number;
  /** False while something other than findings stands in the way of converging. */
  covered?: boolean;
}

export interface Standing {
  /** For each round, the blockers that no earlier round had. */
  newBlockers: number[];
  /** Blockers that are neither agreed on nor seen to be gone. */
  open: string[];
  /** Findings of the last round that have had no answer. */
  unanswered: string[];
  ending: "converged" | "no-movement" | "cap" | undefined;
}

const blockersOf = (round: Round | undefined) => round?.raised.filter((f) => f.blocker) ?? [];

/**
 * Where a series of rounds stands. A blocker that was fixed or rejected closes only when a later
 * round lets it go. One that was escalated stays open until its disposition changes.
 */
export function standingOf(rounds: readonly Round[], { cap, quiet, covered }: Rules): Standing {
  const latest = new Map<string, Action | undefined>();
  const newBlockers = rounds.map((round) => {
    const fresh = blockersOf(round).filter(({ id }) => !latest.has(id)).length;
    for (const { id, blocker, action } of round.raised) {
      if (blocker || latest.has(id)) latest.set(id, action);
    }
    return fresh;
  });
  const [before, last] = [blockersOf(rounds.at(-2)), blockersOf(rounds.at(-1))];
  const raisedLast = new Set(last.map(({ id }) => id));
  const open = [...latest].filter(([id, action]) =>
    action !== "accepted" && (raisedLast.has(id) || action === "escalated" || !action)
  ).map(([id]) => id);
  const unanswered = rounds.at(-1)?.raised.filter((f) => !f.action).map(({ id }) => id) ?? [];

  const calm = rounds.length >= quiet && newBlockers.slice(-quiet).every((count) => count === 0);
  const rejected = (round: typeof last, id: string) =>
    round.some((finding) => finding.id === id && finding.action === "rejected");
  const waits = (id: string) =>
    (rejected(before, id) && rejected(last, id)) || (calm && latest.get(id) === "escalated");
  const endings = [
    ["converged", calm && open.length === 0 && covered !== false],
    ["no-movement", open.length > 0 && newBlockers.at(-1) === 0 && open.every(waits)],
    ["cap", rounds.length >= cap],
  ] as const;
  const ending = endings.find(([, holds]) => holds && unanswered.length === 0)?.[0];
  return { newBlockers, open, unanswered, ending };
}

/** How the last round's findings were answered. */
export function reconciled(rounds: readonly Round[]): ProgressEvent {
  const count = (...actions: Action[]) =>
    rounds.at(-1)?.raised.filter(({ action }) => action && actions.includes(action)).length ?? 0;
  return {
    type: "reconcile",
    round: rounds.length,
    fixed: count("fixed", "accepted"),
    rejected: count("rejected"),
    escalated: count("escalated"),
  };
}

export const RUN_OUTCOMES = {
  "converged": "converged",
  "no-movement": "adversarial-stalemate",
  "cap": "cap-hit",
} as const;

export interface Game {
  /** The rounds so far, and the rules as they now stand. */
  state(): { rounds: readonly Round[]; rules: Rules };
  /** Plays one more round. False if it could not be played. */
  play(round: number): Promise<boolean>;
}

/** Plays rounds until the rules end them, a finding waits for its answer, or a round fails. */
export async function playRounds(game: Game, progress: Progress): Promise<Standing> {
  for (let played = false;; played = true) {
    const { rounds, rules } = game.state();
    const standing = standingOf(rounds, rules);
    if (played) {
      if (standing.unanswered.length === 0) progress.emit(reconciled(rounds));
      const new_blockers = standing.newBlockers.at(-1) ?? 0;
      progress.emit({ type: "round-end", round: rounds.length, new_blockers });
    }
    if (standing.ending) progress.outcome = RUN_OUTCOMES[standing.ending];
    if (standing.unanswered.length > 0) progress.outcome = "findings";
    const over = standing.ending || standing.unanswered.length > 0;
    if (over || !await game.play(rounds.length + 1)) return standing;
  }
}
