import { readBlueprint, SECTIONS } from "./blueprint.ts";
import { inMapping, itemOf, pairOf } from "./mapping.ts";
import type { Problem } from "./problems.ts";
import { PLACEHOLDER } from "./template.ts";

/** What is wrong with a blueprint, in the order of its lines. */
export function lintBlueprint(text: string, file: string): Problem[] {
  const { blueprint, problems, loose } = readBlueprint(text, file);
  const { useCases, criteria, nfrs, mapping } = blueprint;
  const say = (level: Problem["level"], line: number, message: string, fix: string) =>
    problems.push({ level, line, message, fix });

  if (useCases.length === 0) {
    say("error", 1, "no use cases", "under `## Core Use Cases`, add `- UC-1: …`");
  }
  const unfinished = (said: string) =>
    said.includes(PLACEHOLDER) || /^(todo|tbd|…|\.*)$/i.test(said);
  for (const { id, text, line } of [...useCases, ...criteria, ...nfrs]) {
    if (unfinished(text)) say("error", line, `${id} is not written yet`, "write it, or delete it");
  }
  for (const { id, text, line, seam } of criteria.filter(({ text }) => !unfinished(text))) {
    const missing = ["Given", "When", "Then"]
      .filter((word) => !new RegExp(`(?<![a-z])${word}(?![a-z])`, "i").test(text));
    if (missing.length > 0) {
      const fix = "write it as `Given … When … Then …`";
      say("warning", line, `${id} has no ${missing.join(" or ")}`, fix);
    }
    if (seam === undefined || unfinished(seam)) {
      say("warning", line, `${id} names no seam`, "end it with `— seam: <public boundary>`");
    }
  }
  const known = new Set(criteria.map(({ id }) => id));
  const pairs = new Set<string>();
  for (const mapped of mapping) {
    const { criterion, line } = mapped;
    if (!known.has(criterion)) {
      say("error", line, `${criterion} is mapped, but not defined`, "correct the number");
    } else if (pairs.has(pairOf(mapped))) say("warning", line, "a repeated pair", "delete it");
    pairs.add(pairOf(mapped));
  }
  for (const row of loose) {
    const item = itemOf(row.text);
    const listed = /^([-*+•]|\d+[.)])\s/.test(row.text);
    const [kind] = Object.entries(SECTIONS).find(([, title]) => title.test(row.section)) ?? [];
    if (inMapping(row)) {
      if (item) say("error", row.line, "not a mapping pair", `write \`- ${item.id} -> <test id>\``);
    } else if (kind && (listed || item)) {
      const level = kind === "NFR" ? "warning" : "error";
      say(
        level,
        row.line,
        "this line would not count as an item",
        `begin it with \`- ${kind}-n:\``,
      );
    }
  }
  return problems.sort((a, b) => a.line - b.line);
}
