import { parseWith } from "../../config/jsonc.ts";
import { badInput, describeFailure, toFailure } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import type { Output } from "../command.ts";
import type * as z from "zod";

/** The status with which a factory tool says that it could not do its work. */
export const TOOL_ERROR = 5;

/** Runs a command whose failures are a typed line and a typed exit, such as `SWEEP: ERROR`. */
export async function typed(
  label: string,
  step: () => Promise<Output | undefined>,
  exit = TOOL_ERROR,
): Promise<Output | undefined> {
  try {
    return await step();
  } catch (error) {
    if (Deno.env.get("DUALRING_DEBUG")) console.error(error);
    const { kind, message, hints } = toFailure(error);
    const json = { ok: false, outcome: "error", kind, error: message, hints };
    return { json, text: `${label} ${describeFailure(error)}`, exit };
  }
}

export function readInput(file: string): string {
  const text = readText(file);
  if (text === undefined) throw badInput(`unreadable ${file}: no such file`);
  return text;
}

export const readConfig = <Schema extends z.ZodType>(schema: Schema, file: string) =>
  parseWith(schema, readInput(file), file);
