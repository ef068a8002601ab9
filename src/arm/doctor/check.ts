import { toFailure } from "../../system/errors.ts";
import type { Check } from "../schema.ts";

export const ok = (name: string, detail: string): Check => ({ name, status: "ok", detail });

export const warn = (name: string, detail: string, fix: string): Check => (
  { name, status: "warn", detail, fix }
);

export const fail = (name: string, detail: string, fix: string): Check => (
  { name, status: "fail", detail, fix }
);

/** The checks of one step. What it throws is its finding, and the other steps still run. */
export async function attempt(
  name: string,
  step: () => Check[] | Promise<Check[]>,
): Promise<Check[]> {
  try {
    return await step();
  } catch (error) {
    const { message, hints } = toFailure(error);
    return [fail(name, message, hints.join("; "))];
  }
}
