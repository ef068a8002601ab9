import { parse as parseToml } from "smol-toml";
import { parseJsonc } from "../../config/jsonc.ts";
import { NESTED } from "../../system/self.ts";
import type { Marks } from "./wiring.ts";

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/** Each leaf of a JSON value, with the dotted keys that lead to it. */
const leavesOf = (value: unknown, path = ""): [string, unknown][] =>
  isObject(value)
    ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, path ? `${path}.${key}` : key))
    : [[path, value]];

const inOrder = (value: object) => JSON.stringify(Object.entries(value).sort());

/** The handlers below `hooks` that run dualring, each with its event and matcher. */
function handlers(value: unknown, where: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => handlers(item, where));
  if (!isObject(value)) return [];
  if (typeof value.command === "string") {
    return /\bdualring\b/.test(value.command) ? [`${where} ${inOrder(value)}`] : [];
  }
  return handlers(value.hooks, `${where} ${value.matcher ?? ""}`);
}

function turnsOff([key, value]: [string, unknown]): boolean {
  if (key === "disableAllHooks" || key === "allowManagedHooksOnly") return value === true;
  if (/^(features\.(codex_)?hooks|hooksConfig\.enabled|hooks\.enabled)$/.test(key)) return !value;
  if (/^hooks(Config)?\.disabled\./.test(key)) return /dualring/.test(String(value));
  return key.endsWith(`.${NESTED}`);
}

/** What a host's settings file does for dualring. One that cannot be read runs nothing. */
export function marksOf(file: string, text: string | null | undefined): Marks {
  let settings: unknown;
  try {
    settings = file.endsWith(".toml") ? parseToml(text ?? "") : parseJsonc(text ?? "", file);
  } catch {
    return { on: [], off: [] };
  }
  const events = isObject(settings) && isObject(settings.hooks) ? settings.hooks : {};
  const leaves = leavesOf(settings);
  const plugin = leaves.filter(([key, on]) => /^enabledPlugins\.dualring@/.test(key) && on);
  return {
    on: [
      ...Object.entries(events).flatMap(([event, groups]) => handlers(groups, `hooks.${event}`)),
      ...plugin.map(([key]) => key),
    ],
    off: leaves.filter(turnsOff).map(([key]) => key),
  };
}
