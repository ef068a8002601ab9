import { join } from "pathe";
import { loadConfig } from "../config/load.ts";
import type { FactoryConfig } from "../config/sections/factory.ts";
import { CONFIG_FILE, type Repo } from "../git/repo.ts";
import { badInput } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import type { BuilderHosts, Route } from "./agents.ts";

/** The one place that names models. `factory.aliases` overrides it. */
const ALIASES: Record<string, string> = {
  "codex/best": "codex/gpt-5.5:xhigh",
  "codex/tier-down": "codex/gpt-5.5:high",
  "claude/best": "claude/fable:high",
  "claude/second-best": "claude/opus:xhigh",
  "claude/tier-down": "claude/sonnet:high",
};

export const DEFAULT_ROLES = { strategist: "claude/best", builders: "codex/best" };

const EFFORT = /:(none|minimal|low|medium|high|xhigh|max)$/;

const userConfigFile = (): string => {
  const home = Deno.env.get("HOME") ?? Deno.env.get("USERPROFILE") ?? "/";
  return join(Deno.env.get("XDG_CONFIG_HOME") || join(home, ".config"), "dualring", CONFIG_FILE);
};

/** The repository's factory settings, with the user's routing wherever it has none of its own. */
export async function factoryConfig(home: Repo): Promise<FactoryConfig> {
  const own = (await loadConfig(home)).factory;
  const text = readText(userConfigFile());
  if (!text) return own;
  const user = (await import("../config/schema.ts")).parseConfig(text, userConfigFile()).factory;
  return {
    ...own,
    strategist: own.strategist ?? user.strategist,
    builders: own.builders ?? user.builders,
    tracker: own.tracker ?? user.tracker,
    aliases: { ...user.aliases, ...own.aliases },
    when: { ...user.when, ...own.when },
    backends: { ...user.backends, ...own.backends },
  };
}

/** Turns `backend/model:effort`, or an alias, into a route. An effort given here wins. */
export function resolveRole(role: string, config: FactoryConfig, hosts: BuilderHosts): Route {
  const aliases = new Map(Object.entries({ ...ALIASES, ...config.aliases }));
  let [name, effort] = [role, undefined as string | undefined];
  for (const seen = new Set<string>();;) {
    effort ??= EFFORT.exec(name)?.[1];
    name = name.replace(EFFORT, "");
    const target = aliases.get(name);
    if (!target || seen.has(name)) break;
    seen.add(name);
    name = target;
  }
  const [, backend = "", model = ""] = /^([\w-]+)\/(\w\S*)$/.exec(name) ?? [];
  const known = [...Object.keys(hosts), ...Object.keys(config.backends ?? {})];
  if (known.includes(backend)) return { backend, model, effort };
  throw badInput(
    `${JSON.stringify(role)} names no backend. There are: ${known.join(", ")}`,
    "write a role as backend/model or backend/model:effort, such as codex/best",
  );
}

export const describeRoute = ({ backend, model, effort }: Route): string =>
  `${backend}/${model}${effort ? `:${effort}` : ""}`;

/** What to try, in order, when a role's backend fails its canary. */
export function substitutesFor(role: string, backend: string, use: "strategist" | "builders") {
  const sibling = role.startsWith("claude/best") ? ["claude/second-best"] : [];
  const other = { claude: "codex", codex: "claude" }[backend];
  return [...sibling, ...other ? [`${other}/${use === "strategist" ? "best" : "tier-down"}`] : []];
}
