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

/** Anything thrown, as a failure. What nobody expected means that the work could not run. */
export const toFailure = (error: unknown): Failure =>
  error instanceof Failure ? error : couldNotRun(messageOf(error));

/** A failure as lines for a person or an agent. */
export function describeFailure(error: unknown): string {
  const { message, hints } = toFailure(error);
  return [message, ...hints.map((hint) => `  fix: ${hint}`)].join("\n");
}
