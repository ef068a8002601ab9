/** dualring's hooks as they stand in a host's settings, and the edits that leave one idle. */
import { join } from "pathe";
import { parseJsonc } from "../../config/jsonc.ts";
import type { Repo } from "../../git/repo.ts";
import { fieldsOf, optionalText } from "../../hosts/hook-adapter.ts";
import type { HostSetup } from "../../hosts/setup.ts";
import { readText } from "../../system/files.ts";
import { someOf } from "../../system/text.ts";
import { runsDualring } from "../settings.ts";

export interface Handler {
  event: string;
  command: string;
  matcher: string;
  timeout: number | undefined;
  /** The host does not wait for its answer. */
  detached: boolean;
}

export interface Flaw {
  detail: string;
  /** The hook does none of its job. */
  fatal: boolean;
}

function below(value: unknown, event: string, outer = ""): Handler[] {
  if (Array.isArray(value)) return value.flatMap((item) => below(item, event, outer));
  const fields = fieldsOf(value);
  const { command, hooks } = fields;
  const matcher = optionalText(fields.matcher) ?? outer;
  if (typeof command !== "string") return hooks ? below(hooks, event, matcher) : [];
  const timeout = typeof fields.timeout === "number" ? fields.timeout : undefined;
  const detached = fields.async === true;
  return runsDualring(command) ? [{ event, command, matcher, timeout, detached }] : [];
}

const handlersOf = (hooks: unknown): Handler[] =>
  Object.entries(fieldsOf(hooks)).flatMap(([event, list]) => below(list, event));

/** dualring's hooks in some settings files, each once. */
export function installedIn(repo: Repo, files: readonly string[]): Handler[] {
  const all = files.flatMap((file) =>
    handlersOf(fieldsOf(parseJsonc(readText(join(repo.root, file)) ?? "", file)).hooks)
  );
  return [...new Map(all.map((hook) => [JSON.stringify(hook), hook])).values()];
}

function catches(matcher: string, tool: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w|]+$/.test(matcher)) return matcher.split("|").includes(tool);
  try {
    return new RegExp(matcher).test(tool);
  } catch {
    return false;
  }
}

/** A timeout this many times too short ends nearly every run, as seconds for milliseconds do. */
const HOPELESS = 20;

function flawOf(host: HostSetup, wanted: Handler, present: readonly Handler[]): Flaw | undefined {
  const flaw = (what: string, fatal: boolean) => (
    { detail: `the ${wanted.event} hook ${what}`, fatal }
  );
  const awaited = present.filter(({ detached }) => !detached);
  if (awaited.length === 0) return flaw("is async, so it can stop nothing", true);
  const tools = wanted.matcher.match(/\w+/g) ?? [];
  const missed = tools.filter((tool) =>
    ![tool, ...host.aliases?.[tool] ?? []]
      .some((name) => awaited.some(({ matcher }) => catches(matcher, name)))
  );
  if (missed.length > 0) {
    return flaw(`has a matcher that misses ${someOf(missed)}`, missed.length === tools.length);
  }
  const { timeout: needed = 0 } = wanted;
  const given = Math.max(...awaited.map(({ timeout = needed }) => timeout));
  if (given >= needed) return;
  const what = `has a timeout of ${given}, not ${needed}, and past it work goes unchecked`;
  return flaw(what, given * HOPELESS <= needed);
}

/** How the installed hooks fall short of those that arm writes. A missing one is not counted. */
export const flawsOf = (host: HostSetup, installed: readonly Handler[]): Flaw[] =>
  handlersOf(host.hooks()).flatMap((wanted) => {
    const present = installed.filter(({ event }) => event === wanted.event);
    return present.length > 0 ? flawOf(host, wanted, present) ?? [] : [];
  });
