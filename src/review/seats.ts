import type { ReviewConfig } from "../config/sections/review.ts";
import type { AgentHost, AgentLimits, Route } from "../system/agent.ts";
import { badInput, couldNotRun } from "../system/errors.ts";
import { which } from "../system/which.ts";
import { familyAt, isProfilePath, loadProfile, type Profile, profileFolder } from "./profiles.ts";
import { legLimits, type LimitFlags, setting, SHELL, variable } from "./variables.ts";

/** One reviewer, ready to be asked. */
export interface Seat {
  name: string;
  role: "primary" | "challenger";
  family: string;
  /** It is of the family that wrote the change, so it shares that one's blind spots. */
  sameFamily: boolean;
  host: AgentHost;
  model: string | undefined;
  route: Route | undefined;
  limits: AgentLimits;
  /** In a dry run: the variable in which a real one would find no token. */
  lacks?: string | undefined;
}

export type Way = Exclude<ReviewConfig["via"], "auto">;

const isSet = (name: string) => Boolean(Deno.env.get(name));

/** The family behind the user's own login to a host. */
const ownFamily = (host: AgentHost) =>
  host === "codex" ? "gpt" : familyAt(Deno.env.get("ANTHROPIC_BASE_URL") ?? "") ?? "claude";

const HOST_MARKS = {
  GEMINI_CLI: "gemini",
  CODEX_THREAD_ID: "codex",
  CLAUDECODE: "claude",
} as const;

/** The host of the agent that called us, told by a variable that it sets. */
export const callingHost = () => Object.entries(HOST_MARKS).find(([name]) => isSet(name))?.[1];

function builderFamily({ builderFamily, via }: ReviewConfig): string {
  const host = callingHost() ?? (via === "codex" ? via : "claude");
  return builderFamily?.trim().toLowerCase() || (host === "gemini" ? host : ownFamily(host));
}

/** How the primary review is had. A project's choice leaves the agent no weaker one to pick. */
export function chooseWay({ via }: ReviewConfig, asked: Way | undefined): Way {
  if (via !== "auto" && asked && asked !== via) {
    throw badInput(`dualring.jsonc sets review.via to "${via}"`, "leave out --via");
  }
  if (via !== "auto") return via;
  if (asked) return asked;
  if (isSet("CODEX_SANDBOX_NETWORK_DISABLED")) return "subagent";
  return (callingHost() === "codex" || !which("claude")) && which("codex") ? "codex" : "claude";
}

export const primarySeat = (config: ReviewConfig, host: AgentHost): Seat => ({
  name: host,
  role: "primary",
  family: ownFamily(host),
  sameFamily: ownFamily(host) === builderFamily(config),
  host,
  model: config.model,
  route: undefined,
  limits: config.limits,
});

const listed = (lists: readonly string[]) =>
  lists.flatMap((list) => list.split(",")).map((name) => name.trim()).filter(Boolean);

/** Names that a file in the repository gave. It may choose among routes, but not add one. */
export function namesOnly(lists: readonly string[], from: string): string[] {
  const path = listed(lists).find(isProfilePath);
  if (path === undefined) return listed(lists);
  throw badInput(
    `${from} names the profile ${JSON.stringify(path)}, but a repository cannot supply a route`,
    `pass the path on the command line, or copy the file to ${profileFolder()}`,
  );
}

/** The profiles to ask: those of the flag, else of a variable, else of the config. */
function chooseProfiles(
  root: string,
  prefixes: readonly string[],
  flag: readonly string[],
  config: ReviewConfig,
): string[] {
  if (listed(flag).length > 0) return listed(flag);
  const given = setting(root, prefixes, "PROFILE");
  const names = given?.from === SHELL
    ? listed([given.value])
    : namesOnly(given ? [given.value] : config.hetero, given?.from ?? "dualring.jsonc");
  return names.length > 0 ? names : ["deepseek"];
}

function routeOf(root: string, { name, route }: Profile): Route | undefined {
  if (!route) return undefined;
  const token = variable(root, route.tokenVariable);
  if (token && /^[!-~]+$/.test(token.value)) return { ...route, token: token.value };
  throw couldNotRun(
    token
      ? `${token.name} in ${token.from} holds a space or a character that no token has`
      : `The profile ${name} needs its token in ${route.tokenVariable}`,
    `export ${route.tokenVariable}, or set it in .env.dualring`,
    "or name another profile; `codex` and `claude` use your own login",
  );
}

interface ChallengerOptions {
  limits: AgentLimits;
  model?: string | undefined;
  /** Nothing will be spawned, so no token is needed. */
  dryRun?: boolean | undefined;
}

/** The seats of the named profiles. One missing token stops all before anything is spawned. */
export function challengerSeats(
  root: string,
  references: readonly string[],
  config: ReviewConfig,
  { limits, model, dryRun }: ChallengerOptions,
): Seat[] {
  const profiles = [...new Set(listed(references))].map(loadProfile);
  return profiles.map((profile, at) => {
    if (profiles.findIndex(({ name }) => name === profile.name) < at) {
      throw badInput(`Two profiles are named ${profile.name}`, "rename one of the files");
    }
    const family = profile.name === profile.host && !profile.route
      ? ownFamily(profile.host)
      : profile.family;
    const needed = profile.route?.tokenVariable;
    return {
      name: profile.name,
      role: "challenger",
      family,
      sameFamily: family === builderFamily(config),
      host: profile.host,
      model: model ?? profile.model,
      route: dryRun ? undefined : routeOf(root, profile),
      lacks: needed && !variable(root, needed) ? needed : undefined,
      limits,
    };
  });
}

/** What the flags of a command that runs different-family legs by themselves say. */
export interface LegOptions {
  profiles: readonly string[];
  model: string | undefined;
  limits: LimitFlags;
  dryRun: boolean;
}

/** The challengers that flags, `<prefix>_*` variables and the config choose, in that order. */
export function chosenSeats(
  root: string,
  prefixes: readonly string[],
  { profiles, limits, ...options }: LegOptions,
  config: ReviewConfig,
): Seat[] {
  return challengerSeats(root, chooseProfiles(root, prefixes, profiles, config), config, {
    ...options,
    limits: legLimits(root, prefixes, limits, config.limits),
  });
}
