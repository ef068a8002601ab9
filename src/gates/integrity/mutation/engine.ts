import type { Call, Definition } from "../../tool.ts";
import type { Written } from "../written.ts";

export interface Mutant {
  /** Absolute, or relative to `call.cwd`. */
  file: string;
  line: number;
  /** What was changed, in a few words. */
  change: string;
  survived: boolean;
}

/** A changed file, with its path relative to `call.cwd`. */
export type Target = Written & { local: string };

/** A mutation engine. It runs in a scratch checkout, where it may write what it likes. */
export interface Engine extends Definition {
  language: string;
  args(call: Call, targets: readonly Target[]): string[];
  /** The mutants that were tried. It is also asked after the time has run out. */
  tried(call: Call, targets: readonly Target[]): Mutant[];
  /** What it prints when the lines give it nothing to do. */
  idle: RegExp;
}
