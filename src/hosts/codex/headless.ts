import { join } from "pathe";
import type { AgentRequest, Route } from "../../system/agent.ts";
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
  "web_search": "disabled",
  "project_doc_max_bytes": 0,
  "check_for_update_on_startup": false,
  // The model's shell would otherwise see every token in the environment.
  "shell_environment_policy.inherit": "core",
  ...Object.fromEntries(FEATURES_OFF.map((name) => [`features.${name}`, false])),
};

const providerOf = ({ url }: Route) => ({
  "analytics.enabled": false,
  "model_provider": "route",
  "model_providers.route.name": "route",
  "model_providers.route.base_url": url,
  "model_providers.route.env_key": TOKEN_VARIABLE,
  "model_providers.route.wire_api": "responses",
});

/** Codex asks for strict output, where every property is required and none has a default. */
function strict(key: string, node: unknown): unknown {
  if (key === "default") return undefined;
  const { type, properties } = fieldsOf(node);
  if (type !== "object") return node;
  const required = Object.keys(fieldsOf(properties));
  return { ...fieldsOf(node), required, additionalProperties: false };
}

/** `codex exec` in its read-only sandbox, without a project's instructions. */
export function codexLaunch({ model, schema, route }: AgentRequest, scratch: string): Launch {
  const schemaFile = join(scratch, "schema.json");
  if (schema) Deno.writeTextFileSync(schemaFile, JSON.stringify(schema, strict));
  const config = Object.entries({ ...CONFIG, ...route && providerOf(route) });
  return {
    argv: [
      ...["codex", "exec", "--json", "--ephemeral", "--sandbox", "read-only"],
      ...["--skip-git-repo-check", "--ignore-rules"],
      ...config.flatMap(([key, value]) => ["-c", `${key}=${JSON.stringify(value)}`]),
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
