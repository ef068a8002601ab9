import { claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { cursorSetup } from "./cursor/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import type { HostName } from "./hook-adapters.ts";
import type { HostSetup } from "./setup.ts";

export const HOSTS: Record<HostName, HostSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  cursor: cursorSetup,
};

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

/** The files in which a project or a person can have the host's hooks. */
export const settingsFiles = (host: HostName): string[] => Object.values(HOSTS[host].settings);
