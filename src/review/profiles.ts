import { basename, join, resolve } from "pathe";
import * as z from "zod";
import bigmodel from "../../profiles/bigmodel.json" with { type: "text" };
import claude from "../../profiles/claude.json" with { type: "text" };
import codex from "../../profiles/codex.json" with { type: "text" };
import deepseek from "../../profiles/deepseek.json" with { type: "text" };
import minimax from "../../profiles/minimax-cn.json" with { type: "text" };
import bailian from "../../profiles/qwen-bailian.json" with { type: "text" };
import tokenPlan from "../../profiles/qwen-token-plan-cn.json" with { type: "text" };
import { parseWith } from "../config/jsonc.ts";
import { AGENT_HOSTS, type AgentHost } from "../system/agent.ts";
import { badInput } from "../system/errors.ts";
import { listDirectory, readText } from "../system/files.ts";

const EMBEDDED = new Map(Object.entries({
  bigmodel,
  claude,
  codex,
  deepseek,
  "minimax-cn": minimax,
  "qwen-bailian": bailian,
  "qwen-token-plan-cn": tokenPlan,
}));

const URL_KEYS: Record<AgentHost, string> = {
  claude: "ANTHROPIC_BASE_URL",
  codex: "OPENAI_BASE_URL",
};

/** What logs the user in to a host. No route may be given these. */
const LOGIN = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_OAUTH_TOKEN|(OPENAI|CODEX)_API_KEY)$/i;

const variableName = z.string().regex(/^[A-Za-z_]\w*$/, "is not the name of a variable");

export const profileSchema = z.looseObject({
  _family: z.string().trim().toLowerCase().min(1).describe("The lineage of the model."),
  _provider: z.string().optional(),
  _comment: z.unknown().optional(),
  _host: z.enum(AGENT_HOSTS).default("claude"),
  _token_env: variableName
    .refine((name) => !LOGIN.test(name), "is a host's own login; give the route its own variable")
    .optional(),
  model: z.string().trim().regex(/^[\w$]/).optional(),
  env: z.record(variableName, z.union([z.string(), z.number().transform(String)])).default({})
    .describe("The route's URL and model aliases. `${NAME}` is taken from the shell."),
}).superRefine(({ env, _host, _token_env, model: _, ...rest }, context) => {
  const fault = (path: string[], message: string) =>
    context.addIssue({ code: "custom", path, message });
  for (const [name, value] of Object.entries(env)) {
    const names = [name, ...Array.from(value.matchAll(/\$\{(\w+)\}/g), (used) => used[1] ?? "")];
    if (names.some((used) => LOGIN.test(used))) {
      fault(["env", name], "a profile holds no credential; name its variable in `_token_env`");
    }
  }
  if (env[URL_KEYS[_host]]) return;
  // A mistyped key must not quietly turn a route into the user's own login.
  for (const key of Object.keys(rest).filter((key) => !/^[_$]/.test(key))) {
    fault([key], "is no key of a profile");
  }
  if (_token_env || Object.keys(env).length > 0) {
    fault(["env"], `a route through ${_host} needs ${URL_KEYS[_host]}`);
  }
}).describe("A route to a model: profiles/<route>.json.");

export interface Profile {
  name: string;
  family: string;
  host: AgentHost;
  model: string | undefined;
  /** Absent for the user's own login. */
  route: { url: string; tokenVariable: string; env: Record<string, string> } | undefined;
}

export const profileFolder = (): string =>
  join(
    Deno.env.get("XDG_CONFIG_HOME") || Deno.env.get("APPDATA") ||
      join(Deno.env.get("HOME") ?? "/", ".config"),
    "dualring/profiles",
  );

export const isProfilePath = (reference: string): boolean => /[\\/]|\.jsonc?$/i.test(reference);

export function profileNames(): string[] {
  const own = listDirectory(profileFolder()).filter(({ name }) => name.endsWith(".json"));
  return [...new Set([...EMBEDDED.keys(), ...own.map(({ name }) => basename(name, ".json"))])];
}

function parseProfile(name: string, text: string, file: string): Profile {
  const profile = parseWith(profileSchema, text, file);
  const expand = (value: string) =>
    value.trim().replace(/\$\{(\w+)\}/g, (_all, used) => {
      const found = Deno.env.get(used);
      if (found) return found;
      throw badInput(`${file} uses \${${used}}, which is not set`, `export ${used}`);
    });
  const env = Object.fromEntries(Object.entries(profile.env).map(([k, v]) => [k, expand(v)]));
  const urlKey = URL_KEYS[profile._host];
  const url = env[urlKey];
  if (url !== undefined && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    throw badInput(`${file}: ${urlKey} is not an http or https URL`, `correct it in ${file}`);
  }
  const tokenVariable = profile._token_env ??
    `${name.toUpperCase().replace(/[^A-Z0-9]/g, "_")}_ANTHROPIC_AUTH_TOKEN`;
  return {
    name,
    family: profile._family,
    host: profile._host,
    model: profile.model ? expand(profile.model) : env.ANTHROPIC_MODEL,
    route: url === undefined ? undefined : { url, tokenVariable, env },
  };
}

/** A profile by its path, or by its name: the user's own first, then the embedded ones. */
export function loadProfile(reference: string): Profile {
  if (isProfilePath(reference)) {
    const text = readText(resolve(reference));
    if (text === undefined) throw badInput(`There is no profile at ${reference}`, "check the path");
    return parseProfile(basename(reference).replace(/\.jsonc?$/i, ""), text, reference);
  }
  const file = join(profileFolder(), `${reference}.json`);
  const own = readText(file);
  if (own !== undefined) return parseProfile(reference, own, file);
  const name = reference.toLowerCase();
  if (name !== reference) return loadProfile(name);
  const embedded = EMBEDDED.get(name);
  if (embedded !== undefined) return parseProfile(name, embedded, `profiles/${name}.json`);
  throw badInput(
    `There is no profile ${JSON.stringify(name)}. There are: ${profileNames().join(", ")}`,
    `name one of those, or write ${file}`,
  );
}

export const embeddedProfiles = (): Profile[] =>
  Array.from(EMBEDDED, ([name, text]) => parseProfile(name, text, `profiles/${name}.json`));

/** The family that an embedded profile knows to be behind a URL. */
export function familyAt(url: string): string | undefined {
  const host = URL.parse(url)?.host;
  return embeddedProfiles().find(({ route }) => route && new URL(route.url).host === host)?.family;
}
