import { badInput } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";

export const WHY = { value: "TEXT", required: true, help: "the reason, for the record" } as const;

export function reasonOf(given: string): string {
  const why = oneLine(given, 2000);
  if (why) return why;
  throw badInput("--why is empty", "give the reason in a sentence");
}
