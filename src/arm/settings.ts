/** Puts dualring's entries into a host's settings file, and takes them out again. */
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node } from "jsonc-parser";
import { parseJsonc } from "../config/jsonc.ts";
import type { HostSetup } from "../hosts/setup.ts";
import { badInput } from "../system/errors.ts";
import { keyOf } from "../system/hash.ts";
import { EVERYDAY_COMMANDS } from "./allowlist.ts";
import { lineEndOf } from "./blocks.ts";
import { append, detach, endOf, nodeAt, splice } from "./json-splice.ts";
import type { SettingsReceipt } from "./receipt.ts";

/** An item of the list at a path. */
type Entry = SettingsReceipt["added"][number];

/** Whether a piece of settings holds a hook that runs dualring. */
export const runsDualring = (value: unknown): boolean =>
  /\bdualring\S* hook\b/.test(JSON.stringify(value) ?? "");

export function entriesOf({ hooks, allowlist }: HostSetup): Entry[] {
  const handlers = Object.entries(hooks())
    .flatMap(([event, list]) => list.map((value) => ({ path: ["hooks", event], value })));
  const rules = allowlist &&
    EVERYDAY_COMMANDS.map((command) => ({
      path: [...allowlist.path],
      value: allowlist.rule(command),
    }));
  return [...handlers, ...rules ?? []];
}

const valueOf = (node: Node): unknown => JSON.parse(JSON.stringify(getNodeValue(node)));
const itemsAt = (text: string, path: string[]) => nodeAt(text, path)?.children ?? [];
const find = (text: string, { path, value }: Entry) =>
  itemsAt(text, path).find((item) => isDeepStrictEqual(valueOf(item), value));
const among = (entries: readonly Entry[], entry: Entry) =>
  entries.some((other) => isDeepStrictEqual(other, entry));
const rawOf = (text: string, node: Node) => text.slice(node.offset, endOf(node));
const isHollow = (text: string, node: Node) => /^[[{]\s*[\]}]$/.test(rawOf(text, node));
const prefixesOf = (path: string[]) => [...path, ""].map((_, depth) => path.slice(0, depth));

function splitMark(text: string): [bom: string, json: string] {
  return text.startsWith("\ufeff") ? ["\ufeff", text.slice(1)] : ["", text];
}

/** Refuses settings that the host could not read either, or that have no room for the entries. */
function requireShape(text: string, file: string, entries: readonly Entry[]): void {
  parseJsonc(text, file);
  const refuse = (node: Node, problem: string) => {
    const line = text.slice(0, node.offset).split("\n").length;
    throw badInput(`${file}:${line}: ${problem}`, `correct line ${line} of ${file}`);
  };
  for (const { path } of entries) {
    for (const prefix of prefixesOf(path)) {
      const node = nodeAt(text, prefix);
      const [type, name] = prefix.length < path.length
        ? ["object", "an object"]
        : ["array", "a list"];
      if (node && node.type !== type) {
        refuse(node, `${prefix.join(".") || "the file"} must be ${name}`);
      }
      // A host obeys the last of two equal keys, and the entries would go under the first.
      const key = path[prefix.length];
      const twin = node?.children?.filter(({ children }) => key && children?.[0]?.value === key)[1];
      if (twin) refuse(twin, `"${key}" is there twice`);
    }
  }
}

function add(text: string, { path, value }: Entry, hollow: Record<string, string>): string {
  const depth = prefixesOf(path).findLastIndex((prefix) => nodeAt(text, prefix));
  const container = nodeAt(text, path.slice(0, depth)) as Node;
  if (isHollow(text, container)) hollow[path.slice(0, depth).join(".")] ??= rawOf(text, container);
  if (depth === path.length) return append(text, container, value);
  const nested = path.slice(depth + 1)
    .reduceRight<unknown>((inner, key) => ({ [key]: inner }), [value]);
  return append(text, container, nested, path[depth]);
}

/** Removes an entry, with the objects and lists that were made to hold it. */
function drop(text: string, entry: Entry, hollow: Record<string, string>): string {
  const item = find(text, entry);
  if (!item) return text;
  text = detach(text, item);
  for (const prefix of prefixesOf(entry.path).reverse()) {
    const node = nodeAt(text, prefix) as Node;
    if (!isHollow(text, node)) break;
    const was = hollow[prefix.join(".")];
    if (was !== undefined) return splice(text, node.offset, endOf(node), was);
    if (prefix.length > 0) text = detach(text, node);
  }
  return text;
}

function hooksKey(text: string): string {
  const hooks = nodeAt(text, ["hooks"]);
  return keyOf(hooks ? valueOf(hooks) : {});
}

function addRequired(text: string, { required = {} }: HostSetup, receipt: SettingsReceipt): string {
  const keys = Object.keys(required).filter((key) => !nodeAt(text, [key]));
  if (keys.length === 0) return text;
  receipt.lacked = { keys, hooks: hooksKey(text) };
  const root = nodeAt(text, []) as Node;
  if (isHollow(text, root)) receipt.hollow[""] = rawOf(text, root);
  return keys.reduce((now, key) => append(now, nodeAt(now, []) as Node, required[key], key), text);
}

/** Hooks that the user has added since need those keys too. */
function dropRequired(text: string, { lacked, hollow }: SettingsReceipt): string {
  if (lacked?.hooks !== hooksKey(text)) return text;
  for (const key of lacked.keys) {
    const node = nodeAt(text, [key]);
    if (node) text = detach(text, node);
  }
  const root = nodeAt(text, []);
  const was = root && isHollow(text, root) ? hollow[""] : undefined;
  return root && was ? splice(text, root.offset, endOf(root), was) : text;
}

const skeletonOf = ({ required }: HostSetup) => `${JSON.stringify(required ?? {}, null, 2)}\n`;

/** The settings with the host's entries, and what it takes to undo that. */
export function wire(
  original: string | undefined,
  file: string,
  host: HostSetup,
  earlier?: SettingsReceipt,
): { text: string; receipt: SettingsReceipt } {
  const wanted = entriesOf(host);
  let [bom, text] = splitMark(original ?? "");
  requireShape(text, file, wanted);
  const receipt: SettingsReceipt = original !== undefined && earlier ? structuredClone(earlier) : {
    created: original === undefined,
    hollow: {},
    // In a clone, the entries that came with the hooks are some teammate's arm.
    added: runsDualring(text) ? wanted.filter((entry) => find(text, entry)) : [],
  };
  if (!nodeAt(text, [])) {
    if (original !== undefined) receipt.blank = text;
    const eol = lineEndOf(text);
    text += (/[^\n]$/.test(text) ? eol : "") + skeletonOf(host).replaceAll("\n", eol);
  }
  text = addRequired(text, host, receipt);
  for (const entry of receipt.added.filter((entry) => !among(wanted, entry))) {
    text = drop(text, entry, receipt.hollow);
  }
  receipt.added = receipt.added.filter((entry) => among(wanted, entry));
  for (const entry of wanted) {
    const customised = entry.path[0] === "hooks" &&
      itemsAt(text, entry.path).some((item) => runsDualring(valueOf(item)));
    if (customised || find(text, entry)) continue;
    text = add(text, entry, receipt.hollow);
    if (!among(receipt.added, entry)) receipt.added.push(entry);
  }
  return { text: bom + text, receipt };
}

/** The settings without the entries that arm added and nobody changed; `undefined` for no file. */
export function unwire(
  original: string,
  file: string,
  host: HostSetup,
  receipt?: SettingsReceipt,
): string | undefined {
  let [bom, text] = splitMark(original);
  if (!receipt && !runsDualring(text)) return original;
  const { added = entriesOf(host), hollow = {}, created = true, blank } = receipt ?? {};
  requireShape(text, file, added);
  for (const entry of added.toReversed()) text = drop(text, entry, hollow);
  if (receipt) text = dropRequired(text, receipt);
  const bare = (value: string) => value.replace(/\s/g, "");
  if (bare(text) !== bare((blank ?? "") + skeletonOf(host))) return bom + text;
  return blank !== undefined ? bom + blank : created ? undefined : bom + text;
}
