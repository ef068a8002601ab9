/** The exit status of every command, by what happened. */
export const EXIT = { pass: 0, refused: 1, "bad-input": 2, "could-not-run": 3 } as const;

export type FailureKind = Exclude<keyof typeof EXIT, "pass">;

/** An expected failure: its cause, and hints that are each a command to run or a fix to make. */
export class Failure extends Error {
  constructor(readonly kind: FailureKind, message: string, readonly hints: readonly string[] = []) {
    super(message);
  }
}

export const refused = (message: string, ...hints: string[]): Failure =>
  new Failure("refused", message, hints);

export const badInput = (message: string, ...hints: string[]): Failure =>
  new Failure("bad-input", message, hints);

export const couldNotRun = (message: string, ...hints: string[]): Failure =>
  new Failure("could-not-run", message, hints);

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** What to do about the system's own refusals, which can come from any write of ours or git's. */
const REMEDIES: [RegExp, string][] = [
  [/No space left|out of diskspace|quota exceeded|File too large/i, "free some disk space"],
  [
    /Read-only file system|Permission denied|insufficient permission/i,
    "give this user access to it",
  ],
];

/** Anything thrown, as a failure. What nobody expected means that the work could not run. */
export function toFailure(error: unknown): Failure {
  const failure = error instanceof Failure ? error : couldNotRun(messageOf(error));
  if (failure.kind !== "could-not-run" || failure.hints.length > 0) return failure;
  const remedy = REMEDIES.find(([cause]) => cause.test(failure.message))?.[1];
  return remedy ? couldNotRun(failure.message, `${remedy}, then run the command again`) : failure;
}

/** A failure as lines for a person or an agent. */
export function describeFailure(error: unknown): string {
  const { message, hints } = toFailure(error);
  return [message, ...hints.map((hint) => `  fix: ${hint}`)].join("\n");
}
