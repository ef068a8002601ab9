import type { BuilderHost, LaunchRequest, ToolEvent } from "../../factory/agents.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../stream.ts";
import { claudeSetup } from "./setup.ts";
import { claudeStream } from "./stream.ts";

/** No subagents, whose work no stream would show, and nothing that leaves the worktree. */
const TOOLS = ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "Skill"];

function argv({ model, effort, sandbox, hooks, extraArgs }: LaunchRequest): string[] {
  const settings = {
    disableAllHooks: !hooks,
    // The same entries as `arm` writes, so the host runs each once if it finds both.
    ...hooks && { hooks: claudeSetup.hooks() },
    // The host would attach any file that an issue or a quoted output names as `@path`.
    env: { CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1", CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
    // Where the host cannot sandbox a shell, it says so and runs it plainly.
    sandbox: { enabled: sandbox === "workspace", allowUnsandboxedCommands: false },
  };
  const allowed = sandbox === "workspace" ? ["Bash"] : ["Bash", "WebFetch", "WebSearch"];
  const permissions = sandbox === "full" ? ["--permission-mode", "bypassPermissions"] : [
    ...["--permission-mode", "acceptEdits", "--strict-mcp-config"],
    ...["--tools", [...new Set([...TOOLS, ...allowed])].join(), "--allowedTools", allowed.join()],
  ];
  return [
    ...["claude", "-p", "--output-format", "stream-json", "--verbose", "--model", model],
    ...effort ? ["--effort", effort] : [],
    ...["--settings", JSON.stringify(settings), ...permissions, ...extraArgs],
  ];
}

function toolEventsOf(block: Fields): ToolEvent[] {
  if (block.type === "tool_result") return [{ id: stringOf(block.tool_use_id) }];
  if (block.type !== "tool_use") return [];
  const command = stringOf(fieldsOf(block.input).command) ||
    `${stringOf(block.name)} ${JSON.stringify(block.input)}`;
  return [{ id: stringOf(block.id), command }];
}

export const claudeBuilder: BuilderHost = {
  argv,
  readTools: (event) => listOf(fieldsOf(event.message).content).map(fieldsOf).flatMap(toolEventsOf),
  transcript(stream) {
    const reader = claudeStream();
    reader.feed(stream);
    return reader.end();
  },
};
