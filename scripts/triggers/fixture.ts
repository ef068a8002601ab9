import { badInput } from "../../src/system/errors.ts";
import { lines } from "../../src/system/text.ts";

export interface Case {
  prompt: string;
  skill: string;
  expect: "trigger" | "no-trigger";
}

const FIELD = /^\s*(?:[-*+]\s+)?(prompt|skill|expect)\s*:(.*)$/i;
const ORDER = ["PROMPT", "SKILL", "EXPECT"];

/** The cases of a fixture: three adjacent lines each. Prose is skipped, and a broken case never. */
export function parseCases(text: string, file: string, skills: readonly string[]): Case[] {
  const cases: Case[] = [];
  let values: string[] = [];
  for (const [at, line] of [...lines(text), ""].entries()) {
    const wrong = (what: string) => badInput(`${file}:${at + 1}: ${what}`);
    const [, key, rest = ""] = FIELD.exec(line) ?? [];
    if (!key && values.length === 0) continue;
    const [wanted, value] = [ORDER[values.length], rest.trim()];
    if (key?.toUpperCase() !== wanted || !value) throw wrong(`expected \`${wanted}: …\` here`);
    if (wanted === "SKILL" && !skills.includes(value.toLowerCase())) {
      throw wrong(`there is no skill ${JSON.stringify(value)}. There are: ${skills.join(", ")}`);
    }
    if (values.push(wanted === "PROMPT" ? value : value.toLowerCase()) < ORDER.length) continue;
    const [prompt = "", skill = "", expect] = values;
    if (expect !== "trigger" && expect !== "no-trigger") {
      throw wrong("EXPECT is trigger or no-trigger");
    }
    cases.push({ prompt, skill, expect });
    values = [];
  }
  if (cases.length === 0) throw badInput(`${file} has no case`);
  return cases;
}
