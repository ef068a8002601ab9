import { type Fields, fieldsOf, listOf, stringOf } from "../../src/hosts/stream.ts";
import { lines } from "../../src/system/text.ts";
import type { Case } from "./fixture.ts";

export interface Observed {
  /** `error`: the run shows nothing either way, so it can meet no expectation. */
  detected: Case["expect"] | "error";
  /** The model called some skill, so the stream can show one. */
  sawSkill: boolean;
  why?: string;
}

function eventOf(line: string): Fields {
  try {
    return fieldsOf(JSON.parse(line));
  } catch {
    return {};
  }
}

/** Whether the stream of one `claude -p` shows that the case's skill was taken up. */
export function observe(stream: string, { prompt, skill }: Case): Observed {
  const events = lines(stream).map(eventOf);
  // A plugin puts its name in front.
  const isIt = (name: unknown) => stringOf(name).replace(/^\/?(.*:)?/, "") === skill;
  const called = events.filter(({ type }) => type === "assistant")
    .flatMap(({ message }) => listOf(fieldsOf(message).content).map(fieldsOf))
    .filter(({ type, name }) => type === "tool_use" && name === "Skill")
    .map(({ input }) => fieldsOf(input).skill);
  const sawSkill = called.length > 0;
  const offered = listOf(events.find(({ subtype }) => subtype === "init")?.slash_commands);
  const result = events.findLast(({ type }) => type === "result");
  const failed = !result || (result.is_error && result.subtype !== "error_max_turns");
  if (called.some(isIt) && offered.some(isIt)) return { detected: "trigger", sawSkill };
  if (failed) return { detected: "error", sawSkill, why: stringOf(result?.result) };
  if (!offered.some(isIt)) return { detected: "error", sawSkill, why: `${skill} is not installed` };
  const typed = prompt.startsWith("/") && isIt(prompt.split(" ", 1)[0]);
  const rejected = /^Unknown (command|skill)/i.test(stringOf(result.result));
  return { detected: typed && !rejected ? "trigger" : "no-trigger", sawSkill };
}
