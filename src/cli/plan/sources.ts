import { join } from "pathe";
import { parseJsonc } from "../../config/jsonc.ts";
import { parseQueue } from "../../plan/queue.ts";
import { findHome } from "../../plan/store.ts";
import { upstreamOf } from "../../plan/upstream.ts";
import { badInput } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { command } from "../command.ts";
import { QUEUE_REF, queuePath } from "./queue-path.ts";

function mustRead(file: string, name: string): string {
  const text = readText(file);
  if (text === undefined) throw badInput(`${name} does not exist`, "check the spelling");
  return text;
}

export const provenance = command({
  summary: "Print what the tool that wrote a queue recorded about it, or null",
  example: "dualring plan upstream-provenance docs/plan-queues/checkout.queue.md",
  operands: ["[file]"],
  options: { "queue-ref": QUEUE_REF },
  run([file], options) {
    const home = findHome();
    const path = queuePath(home, file ?? options["queue-ref"]);
    const queue = parseQueue(mustRead(join(home.root, path), path), path);
    return { json: upstreamOf(home, path, queue) ?? null };
  },
});

export const research = command({
  summary: "Print a research note: its claims and sources, or else its text",
  example: "dualring plan research-content --research-ref docs/research/payments.json",
  options: { "research-ref": { value: "FILE", required: true, help: "the note" } },
  run(_, { "research-ref": file }) {
    const content = mustRead(file, file);
    const parsed = /\.jsonc?$/i.test(file) ? parseJsonc(content, file) : undefined;
    const { claims, sources = [] } = (parsed ?? {}) as { claims?: unknown; sources?: unknown };
    if (Array.isArray(claims)) return { json: { kind: "research-json", claims, sources } };
    return { json: { kind: "free-form", content } };
  },
});
