import { join } from "pathe";
import { stringify } from "smol-toml";
import { writeAtomic } from "../../system/files.ts";
import { hostPath } from "../installs.ts";
import type { Called, CallOptions, Sandbox } from "../sandbox.ts";
import type { ModelRequest } from "./script.ts";
import type { ScriptedModel } from "./server.ts";

type Host = ModelRequest["host"];

const SETUP: Record<Host, (box: Sandbox, url: string) => Record<string, string>> = {
  claude: (_box, url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_AUTH_TOKEN: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  }),
  codex(box, url) {
    const mock = {
      name: "mock",
      base_url: `${url}/v1`,
      env_key: "MOCK_KEY",
      wire_api: "responses",
    };
    const config = {
      model: "gpt-5.5",
      model_provider: "mock",
      approval_policy: "never",
      check_for_update_on_startup: false,
      analytics: { enabled: false },
      features: { apps: false, plugins: false, remote_plugin: false },
      model_providers: { mock },
      projects: { [box.root]: { trust_level: "trusted" } },
    };
    writeAtomic(join(box.home, ".codex/config.toml"), `${stringify(config)}\n`);
    return { MOCK_KEY: "dummy" };
  },
  gemini(box, url) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    writeAtomic(join(box.home, ".gemini/settings.json"), JSON.stringify(settings));
    return {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    };
  },
};

/** Puts the real hosts on a sandbox's PATH, logged in to the scripted model and nothing else. */
export async function useHosts(
  box: Sandbox,
  model: ScriptedModel,
  ...hosts: Host[]
): Promise<void> {
  const [first, ...rest] = (box.env.PATH ?? "").split(":");
  box.env.PATH = [first, await hostPath(...hosts), ...rest].join(":");
  for (const host of hosts) Object.assign(box.env, SETUP[host](box, model.url));
}

const AS_CODER: Record<Host, string> = {
  claude: "-p --output-format stream-json --verbose --permission-mode acceptEdits " +
    "--allowedTools Bash",
  codex: "exec --json -s workspace-write --dangerously-bypass-hook-trust",
  gemini: "-m gemini-2.5-flash --approval-mode yolo -o stream-json",
};

/** Runs a real host as a coding agent, with its hooks on, until it ends its turn. */
export const runHost = (
  box: Sandbox,
  host: Host,
  prompt: string,
  { args = [], ...options }: CallOptions & { args?: string[] } = {},
): Promise<Called> =>
  box.call([host, ...AS_CODER[host].split(" "), ...args], { ...options, stdin: prompt });
