import { claudeHooks } from "./claude/hook.ts";
import type { HookAdapter } from "./hook-adapter.ts";

export const HOOK_ADAPTERS: Record<string, HookAdapter> = { claude: claudeHooks };
