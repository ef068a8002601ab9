import { resolve } from "pathe";
import { type Edit, type Moment, replacing, type ToolCall } from "../../hooks/event.ts";
import { fieldsOf, type HookAdapter, optionalText, type Payload, text } from "../hook-adapter.ts";

function toolCall(payload: Payload): ToolCall | undefined {
  const input = fieldsOf(payload.tool_input);
  const path = (name: string) => resolve(text(payload, "cwd"), text(input, name));
  const edit = (one: Edit): ToolCall => ({ kind: "edit", edits: [one] });
  switch (payload.tool_name) {
    case "Write":
      return edit({ path: path("file_path"), after: () => optionalText(input.content) });
    case "Edit": {
      const [old, fresh] = [optionalText(input.old_string), optionalText(input.new_string)];
      if (old === undefined || fresh === undefined) {
        return edit({ path: path("file_path"), after: () => undefined });
      }
      return edit(replacing(path("file_path"), old, fresh, input.replace_all === true));
    }
    case "NotebookEdit":
      return edit({ path: path("notebook_path"), after: () => undefined });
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

function momentOf(payload: Payload): Moment | undefined {
  const name = text(payload, "hook_event_name");
  switch (name) {
    case "SessionStart":
      return {
        moment: "session",
        fresh: payload.source !== "resume" && payload.source !== "compact",
      };
    case "SessionEnd":
      return { moment: "session-end" };
    case "UserPromptSubmit":
      return /^\s*<(task-notification|teammate-message)\b/.test(optionalText(payload.prompt) ?? "")
        ? undefined
        : { moment: "prompt" };
    case "PreToolUse":
    case "PostToolUse":
    case "PostToolUseFailure": {
      const call = toolCall(payload);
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

export const claudeHooks: HookAdapter = {
  read(payload) {
    const moment = momentOf(payload);
    return moment && {
      ...moment,
      session: optionalText(payload.session_id) ?? "",
      agent: optionalText(payload.agent_id),
      cwd: resolve(text(payload, "cwd")),
    };
  },

  // Allowing says nothing: an explicit allow would skip the user's own permission prompt.
  reply({ verdict, agent, person }, event, payload) {
    const told = person ? { systemMessage: person } : undefined;
    const specific = (fields: object) => (
      { ...told, hookSpecificOutput: { hookEventName: payload.hook_event_name, ...fields } }
    );
    if (verdict && event?.moment === "before") {
      const permissionDecision = verdict === "ask" ? "ask" : "deny";
      return specific({ permissionDecision, permissionDecisionReason: agent });
    }
    if (verdict) return { ...told, decision: "block", reason: agent };
    return agent ? specific({ additionalContext: agent }) : told;
  },
};
