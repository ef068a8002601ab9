import { resolve } from "pathe";
import type { Decision, Moment, ToolCall } from "../../hooks/event.ts";
import {
  editOf,
  fieldsOf,
  type HookAdapter,
  optionalText,
  originOf,
  type Payload,
  sessionFrom,
  text,
} from "../hook-adapter.ts";

function toolCall(payload: Payload): ToolCall | undefined {
  const input = fieldsOf(payload.tool_input);
  const edit = (field: string): ToolCall => {
    const path = resolve(text(payload, "cwd"), text(input, field));
    return { kind: "edit", edits: [editOf(path, input, input.replace_all)] };
  };
  switch (payload.tool_name) {
    case "Write":
    case "Edit":
      return edit("file_path");
    case "NotebookEdit":
      return edit("notebook_path");
    case "Bash":
    case "PowerShell":
      return { kind: "shell", command: text(input, "command") };
  }
}

/** A shell in the background may be a server that never ends, so only agents count. */
const hasHelpers = (tasks: unknown) =>
  Array.isArray(tasks) &&
  tasks.map(fieldsOf).some(({ type, status }) =>
    /agent|workflow|teammate/.test(String(type)) && /running|pending/.test(String(status))
  );

const MACHINE_MADE =
  /^\s*<(task-notification|teammate-message|hook_prompt|subagent_notification)\b/;

/** The events of Claude Code, which Codex has adopted with tools of its own. */
export function momentOf(payload: Payload, callOf: typeof toolCall): Moment | undefined {
  const name = text(payload, "hook_event_name");
  switch (name) {
    case "SessionStart":
      return sessionFrom(payload.agent_id ? "resume" : payload.source);
    case "SessionEnd":
      return payload.agent_id ? undefined : { moment: "session-end" };
    case "UserPromptSubmit":
      // A subagent's prompt comes from its parent.
      return payload.agent_id || MACHINE_MADE.test(optionalText(payload.prompt) ?? "")
        ? undefined
        : { moment: "prompt" };
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure": {
      const call = callOf(payload);
      return call && { moment: name === "PreToolUse" ? "before" : "after", call };
    }
    case "ConfigChange": {
      const path = optionalText(payload.file_path);
      return path?.endsWith(".json") ? { moment: "settings", path } : undefined;
    }
    case "SubagentStop": {
      // A compaction also ends with this event, and has no agent type.
      const agentType = optionalText(payload.agent_type);
      const message = optionalText(payload.last_assistant_message) ?? "";
      const again = payload.stop_hook_active === true;
      return agentType ? { moment: "subagent-end", agentType, message, again } : undefined;
    }
    case "Stop":
      return { moment: "stop", helpersRunning: hasHelpers(payload.background_tasks) };
  }
}

/** An answer that stops nothing: context for the agent, and news for the person. */
export function remark({ agent, person }: Decision, payload: Payload) {
  const told = person ? { systemMessage: person } : undefined;
  if (!agent) return told;
  const hookSpecificOutput = { hookEventName: payload.hook_event_name, additionalContext: agent };
  return { ...told, hookSpecificOutput };
}

export const claudeHooks: HookAdapter = {
  asks: true,

  read(payload) {
    const moment = momentOf(payload, toolCall);
    return moment && { ...moment, ...originOf(payload) };
  },

  // Allowing says nothing: an explicit allow would skip the user's own permission prompt.
  reply(decision, event, payload) {
    const { verdict, agent, person } = decision;
    if (!verdict) return remark(decision, payload);
    const told = remark({ person }, payload);
    if (event?.moment !== "before") return { ...told, decision: "block", reason: agent };
    const hookSpecificOutput = {
      hookEventName: payload.hook_event_name,
      permissionDecision: verdict === "ask" ? "ask" : "deny",
      permissionDecisionReason: agent,
    };
    return { ...told, hookSpecificOutput };
  },
};
