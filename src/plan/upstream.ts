import { join } from "pathe";
import { parseJsonc } from "../config/jsonc.ts";
import type { Repo } from "../git/repo.ts";
import { readText } from "../system/files.ts";
import type { Queue } from "./state.ts";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** What the tool that wrote a queue says of it, in the record that it left beside the queue. */
export function upstreamOf(repo: Repo, path: string, { producer }: Queue) {
  if (producer !== "blueprint-crafting") return undefined;
  const file = path.replace(/\.queue\.md$/i, ".run-record.json");
  const text = readText(join(repo.root, file));
  const record = text === undefined ? undefined : parseJsonc(text, file);
  if (!isObject(record)) return undefined;
  return isObject(record.upstream) ? record.upstream : { producer, ...record };
}
