import { parseTree } from "jsonc-parser";
import type * as z from "zod";
import { readFields } from "../anchors/fields.ts";
import { rowsOf, rowsWithKey } from "../anchors/frontmatter.ts";
import { outline } from "../anchors/outline.ts";
import { type Problem, refuseOversized, throwIfFatal } from "../anchors/problems.ts";
import { parseWith } from "../config/jsonc.ts";
import { badInput } from "../system/errors.ts";
import { oneLine } from "../system/text.ts";
import { findCycle } from "./frontier.ts";
import { itemSchema, queueSchema } from "./schema.ts";
import type { Definition, Queue } from "./state.ts";

export const MAX_QUEUE_LENGTH = 4_000_000;
export const MAX_ITEMS = 10_000;
const LONGEST_ID = 100;
const CYCLE_SHOWN = 12;

type Written = z.output<typeof itemSchema>;

const listOf = (value: unknown): string[] =>
  [...new Set([value ?? []].flat().map((one) => String(one).trim()))].filter(Boolean);
const textOf = (value: unknown) => listOf(value).join("; ") || undefined;
const squeezed = (key: string) => key.toLowerCase().replace(/[^a-z]/g, "");

/** Keys that mean one of ours. Dropping one in silence would drop a dependency or a bound. */
const MEANT = new Map([
  ...Object.keys(itemSchema.shape).map((key) => [squeezed(key), key] as const),
  ...["deps", "depends", "dependencies", "needs", "after", "requires", "blockedby"]
    .map((key) => [key, "depends_on"] as const),
  ...["file", "filestouched", "paths"].map((key) => [key, "files"] as const),
]);

function definitionOf(item: Written, at: number, line: number): Definition {
  return {
    id: String(item.item_id).trim(),
    seq: item.seq ?? at + 1,
    line,
    title: textOf(item.title),
    scope: textOf(item.scope),
    source: textOf(item.source_location),
    done: textOf(item.dod_ref),
    dependsOn: listOf(item.depends_on),
    files: listOf(item.files),
    blueprint: textOf(item.blueprint),
    subset: listOf(item.blueprint_subset),
    group: textOf(item.parallel_group),
    decisions: (item.open_decisions ?? []).map(({ id, kind, question, resolution }) => ({
      id: String(id).trim(),
      deferred: squeezed(kind ?? "") === "deferred",
      question: textOf(question),
      resolution: textOf(resolution),
    })),
    hetero: item.hetero === "on" || item.hetero === true,
    producer: textOf(item.producer),
  };
}

/** The line on which each element of a JSON array begins, counted in one pass. */
function linesOfElements(json: string): number[] {
  let [line, from] = [1, 0];
  const elements = parseTree(json, [], { allowTrailingComma: true })?.children ?? [];
  return elements.map(({ offset }) => {
    for (; from < offset; from++) if (json[from] === "\n") line++;
    return line;
  });
}

function graphProblems(items: readonly Definition[]): Problem[] {
  const problems: Problem[] = [];
  const say = (line: number, message: string, fix: string) =>
    problems.push({ level: "fatal", line, message, fix });
  const lineOf = new Map<string, number>();
  for (const { id, line, decisions } of items) {
    if (!id || id.startsWith("-") || id !== oneLine(id, LONGEST_ID)) {
      const fix = `use one line of 1 to ${LONGEST_ID} characters that does not begin with "-"`;
      say(line, `${JSON.stringify(id)} cannot be an item_id`, fix);
    } else if (lineOf.has(id)) {
      say(line, `${id} is already an item on line ${lineOf.get(id)}`, "give each its own item_id");
    } else lineOf.set(id, line);
    if (new Set(decisions.map(({ id }) => id)).size < decisions.length) {
      say(line, `${id} has two decisions with one id`, "give each its own id");
    }
  }
  for (const { id, line, dependsOn } of items) {
    for (const unknown of dependsOn.filter((other) => !lineOf.has(other))) {
      say(line, `${id} depends on ${unknown}, which is no item`, "correct depends_on");
    }
  }
  const cycle = findCycle(items);
  if (cycle) {
    const shown = cycle.length > CYCLE_SHOWN
      ? [...cycle.slice(0, CYCLE_SHOWN - 2), `(${cycle.length - CYCLE_SHOWN + 1} more)`, cycle[0]]
      : cycle;
    const line = lineOf.get(cycle[0] ?? "") ?? 1;
    say(line, `a dependency cycle: ${shown.join(" -> ")}`, "drop one of these dependencies");
  }
  return problems;
}

/** Reads a queue. Throws for a list that cannot be read; other faults are in `problems`. */
export function readQueue(text: string, file: string): { queue: Queue; problems: Problem[] } {
  refuseOversized(text, file, MAX_QUEUE_LENGTH);
  const texts = rowsOf(text);
  const fields = readFields(texts);
  throwIfFatal(file, fields.problems);
  const { rows, fences } = outline(texts);
  const blocks = fences.filter(({ language }) => /^json[c5]?$/i.test(language));
  const block = blocks.find(({ line }) => /^items\b/i.test(rows[line - 1]?.section ?? "")) ??
    blocks[0];
  if (!block?.content.trimStart()) {
    throw badInput(
      `${file}:${block?.line ?? 1}: no list of items`,
      'under `## Items`, add a ```json block that holds [{"item_id": "I1", "title": "…"}]',
    );
  }
  // Padded, so that a fault is reported with its line in the file.
  const json = "\n".repeat(block.line) + block.content;
  const written = parseWith(queueSchema, json, file);
  if (written.length === 0 || written.length > MAX_ITEMS) {
    throw badInput(`${file}:${block.line}: ${written.length} items`, `list 1 to ${MAX_ITEMS}`);
  }
  const lines = linesOfElements(json);
  const items = written.map((item, at) => definitionOf(item, at, lines[at] ?? block.line));
  const problems = graphProblems(items);

  const unknown = new Map<string, number>();
  for (const [at, item] of written.entries()) {
    for (const key of Object.keys(item)) {
      if (!Object.hasOwn(itemSchema.shape, key) && !unknown.has(key)) {
        unknown.set(key, lines[at] ?? 1);
      }
    }
  }
  for (const [key, line] of unknown) {
    const meant = MEANT.get(squeezed(key));
    const [level, fix] = meant
      ? ["fatal", `write "${meant}"`] as const
      : ["warning", "delete it"] as const;
    problems.push({ level, line, message: `the key ${JSON.stringify(key)} is not read`, fix });
  }
  for (const { line, content } of blocks.filter((other) => other !== block)) {
    if (!content.includes('"item_id"')) continue;
    const fix = `move its items into the block on line ${block.line}`;
    problems.push({ level: "error", line, message: "only one block of items is read", fix });
  }
  const cap = fields.text("max_items");
  if (cap !== undefined && !/^\d+$/.test(cap)) {
    const line = (rowsWithKey(texts, "max_items")[0] ?? 0) + 1;
    problems.push({ level: "fatal", line, message: "max_items is no number", fix: "write one" });
  }
  const queue: Queue = {
    planRef: fields.text("plan_ref"),
    blueprint: fields.text("blueprint_ref"),
    producer: fields.text("producer") ?? items.find(({ producer }) => producer)?.producer,
    maxItems: cap === undefined ? undefined : Number(cap),
    items: items.sort((a, b) => a.seq - b.seq),
  };
  return { queue, problems };
}

export function parseQueue(text: string, file: string): Queue {
  const { queue, problems } = readQueue(text, file);
  throwIfFatal(file, problems);
  return queue;
}
