import { badInput } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";

/** What lint says. An `error` stops a freeze; a `fatal` one makes the file unusable. */
export interface Problem {
  level: "fatal" | "error" | "warning";
  line: number;
  message: string;
  fix: string;
}

export const isError = (problem: Problem): boolean => problem.level !== "warning";

export const describeProblem = (file: string, { level, line, message, fix }: Problem): string =>
  `${file}:${line}: ${level === "warning" ? "warning: " : ""}${oneLine(message)}. Fix: ${fix}`;

export function throwIfFatal(file: string, problems: readonly Problem[]): void {
  const fatal = problems.find((problem) => problem.level === "fatal");
  if (fatal) throw badInput(`${file}:${fatal.line}: ${oneLine(fatal.message)}`, fatal.fix);
}

export function refuseOversized(text: string, file: string, limit: number): void {
  if (text.length <= limit) return;
  throw badInput(`${file}:1: longer than the limit of ${limit} characters`, "split it in two");
}
