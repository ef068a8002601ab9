import { claudeHooks } from "./claude/hook.ts";
import { codexHooks } from "./codex/hook.ts";
import { cursorHooks } from "./cursor/hook.ts";
import { geminiHooks } from "./gemini/hook.ts";
import type { Payload } from "./hook-adapter.ts";

export const HOOK_ADAPTERS = {
  claude: claudeHooks,
  codex: codexHooks,
  gemini: geminiHooks,
  cursor: cursorHooks,
};

export type HostName = keyof typeof HOOK_ADAPTERS;

/** Whose settings a hook stands in: a host's, or the plugin's, which several hosts load. */
export type HookSource = HostName | "plugin";

export const isHookSource = (name = ""): name is HookSource =>
  name === "plugin" || Object.hasOwn(HOOK_ADAPTERS, name);

/** The host that is calling. Cursor also runs what was installed for Claude Code. */
export function callerOf(source: HookSource, payload: Payload): HostName {
  if (source !== "claude" && source !== "plugin") return source;
  if (payload.cursor_version) return "cursor";
  if (source === "claude") return source;
  // Codex sets both variables for a plugin, and Claude Code only its own.
  const root = Deno.env.get("PLUGIN_ROOT");
  return root && root === Deno.env.get("CLAUDE_PLUGIN_ROOT") ? "codex" : "claude";
}
