import type { AgentRequest, Route } from "../../system/agent.ts";
import { type Launch, withoutCredentials } from "../supervise.ts";
import { claudeStream } from "./stream.ts";

const SETTINGS = {
  disableAllHooks: true,
  // A user's `allow: ["Read"]` would otherwise open the real checkout and the home folder.
  permissions: { blockReadsOutsideWorkingDirectories: true },
  env: {
    // Left alone, the host retries a bad login or a spent quota for three minutes.
    CLAUDE_CODE_MAX_RETRIES: "2",
    // An `@/any/path` in a quoted diff would otherwise send that file along with the prompt.
    CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1",
    CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  },
};

/** A config folder of its own hides the stored login, and the token never touches the disk. */
const routed = ({ url, token, env }: Route, scratch: string) => ({
  ...withoutCredentials(),
  ...env,
  CLAUDE_CONFIG_DIR: scratch,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_AUTH_TOKEN: token,
  ANTHROPIC_API_KEY: "",
});

/** `claude -p` with only the tools that read, and none of a project's settings or instructions. */
export function claudeLaunch(
  { model, schema, route, limits }: AgentRequest,
  scratch: string,
): Launch {
  const option = (name: string, value: string | number | undefined) =>
    value ? [`--${name}`, `${value}`] : [];
  return {
    argv: [
      ...["claude", "-p", "--output-format", "stream-json", "--verbose"],
      // Without these pieces, one endless reply would stay invisible to the byte cap.
      "--include-partial-messages",
      ...["--safe-mode", "--setting-sources", route ? "" : "user"],
      ...["--settings", JSON.stringify(SETTINGS), "--strict-mcp-config"],
      ...["--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk", "--no-session-persistence"],
      ...option("model", model),
      ...option("max-turns", limits.turns),
      ...option("max-budget-usd", limits.budgetUsd),
      ...option("json-schema", schema && JSON.stringify(schema)),
    ],
    // The host leaves a folder for each run wherever it keeps its temporary files.
    env: { ...route && routed(route, scratch), CLAUDE_CODE_TMPDIR: scratch },
    reader: claudeStream(),
  };
}
