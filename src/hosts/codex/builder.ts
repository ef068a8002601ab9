import type { BuilderHost, LaunchRequest, ToolEvent } from "../../factory/agents.ts";
import { couldNotRun } from "../../system/errors.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../stream.ts";
import { codexSetup } from "./setup.ts";
import { codexStream } from "./stream.ts";

/** A value as inline TOML, which is what `-c` takes. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, part]) => `${inline(key)}=${inline(part)}`).join()}}`;
}

const setting = (key: string, value: unknown) => ["-c", `${key}=${inline(value)}`];

/**
 * Gives one run dualring's hooks, and trusts those and no others: the host's own flag for that
 * would also run whatever else the user has not approved.
 */
async function askForHooks(cwd: string): Promise<string[]> {
  const { listCodexHooks } = await import("./hook-list.ts");
  const own = Object.entries(codexSetup.hooks())
    .flatMap(([event, groups]) => setting(`hooks.${event}`, groups));
  const listed = await listCodexHooks(cwd, [...setting("features.hooks", true), ...own]);
  const given = listed.filter(({ source }) => source === "sessionFlags");
  const armed = listed.filter(({ enabled, trustStatus }) => enabled && trustStatus === "trusted");
  if (given.length === 0) {
    throw couldNotRun("Codex does not take dualring's hooks", "upgrade codex");
  }
  const twins = armed.filter((hook) => given.some((one) => one.currentHash === hook.currentHash));
  if (new Set(twins.map((hook) => hook.currentHash)).size === given.length) return [];
  const trust = given.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
  return [...own, ...setting("hooks.state", Object.fromEntries(trust))];
}

let hookArgs: Promise<string[]> | undefined;

async function argv({ cwd, model, effort, sandbox, hooks, extraArgs }: LaunchRequest) {
  return [
    ...["codex", "exec", "--json", "--model", model],
    ...["--sandbox", sandbox === "full" ? "danger-full-access" : "workspace-write"],
    ...setting("sandbox_workspace_write.network_access", sandbox !== "workspace"),
    ...setting("approval_policy", "never"),
    ...setting("features.hooks", hooks),
    ...setting("features.unbounded_connection_retries", false),
    ...effort ? setting("model_reasoning_effort", effort) : [],
    ...hooks ? await (hookArgs ??= askForHooks(cwd)) : [],
    ...extraArgs,
  ];
}

function readTools(event: Fields): ToolEvent[] {
  const item = fieldsOf(event.item);
  const id = stringOf(item.id);
  if (event.type === "item.completed") return [{ id }];
  if (event.type !== "item.started" || item.type === "todo_list") return [];
  // The stream does not show what an edit changed, so two edits never count as the same call.
  const paths = listOf(item.changes).map((change) => stringOf(fieldsOf(change).path));
  const other = [stringOf(item.type), ...paths, `(${id})`].join(" ");
  return [{ id, command: stringOf(item.command) || other }];
}

export const codexBuilder: BuilderHost = {
  argv,
  readTools,
  transcript(stream) {
    const reader = codexStream();
    reader.feed(stream);
    return reader.end();
  },
};
