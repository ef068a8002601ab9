import { dirname, join } from "pathe";
import { parse } from "smol-toml";
import { realPath } from "../../git/repo.ts";
import type { AgentRequest, Route } from "../../system/agent.ts";
import { readText } from "../../system/files.ts";
import { searchPath, which } from "../../system/which.ts";
import { fieldsOf } from "../stream.ts";
import { type Launch, withoutCredentials } from "../supervise.ts";
import { codexStream } from "./stream.ts";

const TOKEN_VARIABLE = "DUALRING_ROUTE_TOKEN";

/** Given as config keys, because `--disable` refuses a feature that a version does not know. */
const FEATURES_OFF = [
  "hooks",
  "apps",
  "plugins",
  "remote_plugin",
  "multi_agent",
  "memories",
  "shell_snapshot",
  "unbounded_connection_retries",
];

const CONFIG = {
  "approval_policy": "never",
  "notify": [],
  "web_search": "disabled",
  "project_doc_max_bytes": 0,
  "check_for_update_on_startup": false,
  // The model's shell would otherwise see every token in the environment.
  "shell_environment_policy.inherit": "core",
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
};

/** Codex knows no prices, so its budget is counted in tokens, at $2 a million. */
const TOKENS_PER_USD = 500_000;

const budgetOf = (usd: number) => ({
  "features.rollout_budget": {
    enabled: true,
    limit_tokens: Math.max(Math.round(usd * TOKENS_PER_USD), 2),
    reminder_at_remaining_tokens: [Math.ceil(usd * TOKENS_PER_USD / 10)],
  },
});

const eachTo = (keys: string[], value: unknown) =>
  Object.fromEntries(keys.map((key) => [key, value]));

/** The user's MCP servers run outside the sandbox, and can only be switched off by name. */
function ownLogin() {
  const home = Deno.env.get("CODEX_HOME") || join(Deno.env.get("HOME") ?? "/", ".codex");
  let servers: string[] = [];
  try {
    servers = Object.keys(fieldsOf(parse(readText(join(home, "config.toml")) ?? "").mcp_servers));
  } catch {
    // Codex will refuse a broken file itself, and say why.
  }
  return { mcp_servers: eachTo(servers, { enabled: false }) };
}

/** Codex starts itself again inside its sandbox, so that must show where it is installed. */
const installFolders = () =>
  searchPath().flatMap((folder) => which("codex", [folder]) ?? []).map((found) => {
    const real = realPath(found);
    return /^.*\/@openai(?=\/)/.exec(real)?.[0] ?? dirname(real);
  });

/**
 * A shell that reads the system and its folder, and no one's keys. This beats a wider sandbox in
 * the user's config. `--sandbox read-only` would void it, and lets the shell read every file.
 */
const confined = () => ({
  // For a version that knows no permission profiles.
  "sandbox_mode": "read-only",
  "default_permissions": "dualring-review",
  "permissions.dualring-review.filesystem": eachTo(
    [":minimal", ":workspace_roots", ...installFolders()],
    "read",
  ),
});

const routed = ({ url }: Route) => ({
  "analytics.enabled": false,
  "model_provider": "route",
  "model_providers.route": {
    name: "route",
    base_url: url,
    env_key: TOKEN_VARIABLE,
    wire_api: "responses",
  },
});

function inlineToml(value: unknown): string {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(fieldsOf(value));
  return `{${pairs.map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`)}}`;
}

/** Codex asks for strict output, where every property is required and none has a default. */
function strict(key: string, node: unknown): unknown {
  if (key === "default") return undefined;
  const { type, properties } = fieldsOf(node);
  if (type !== "object") return node;
  const required = Object.keys(fieldsOf(properties));
  return { ...fieldsOf(node), required, additionalProperties: false };
}

/** `codex exec` in a read-only sandbox, without a project's instructions. */
export function codexLaunch(
  { model, schema, route, limits }: AgentRequest,
  scratch: string,
): Launch {
  const schemaFile = join(scratch, "schema.json");
  if (schema) Deno.writeTextFileSync(schemaFile, JSON.stringify(schema, strict));
  const config = {
    ...CONFIG,
    ...confined(),
    ...limits.budgetUsd > 0 && budgetOf(limits.budgetUsd),
    ...route ? routed(route) : ownLogin(),
  };
  return {
    argv: [
      ...["codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"],
      ...Object.entries(config).flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]),
      ...model ? ["--model", model] : [],
      ...schema ? ["--output-schema", schemaFile] : [],
    ],
    env: route
      ? {
        ...withoutCredentials(),
        ...route.env,
        CODEX_HOME: scratch,
        [TOKEN_VARIABLE]: route.token,
      }
      : {},
    reader: codexStream(),
  };
}
