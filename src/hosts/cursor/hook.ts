import { resolve } from "pathe";
import { armedAround } from "../../hooks/armed.ts";
import type { Moment, ToolCall } from "../../hooks/event.ts";
import {
  asStopFeedback,
  editOf,
  fieldsOf,
  type HookAdapter,
  isStopFeedback,
  optionalText,
  type Payload,
  text,
} from "../hook-adapter.ts";
import { editsOfPatch } from "../patch.ts";

/** Only some events carry a folder. A workspace may have several roots, of which one is armed. */
function folderOf(payload: Payload): string {
  const roots = [payload.workspace_roots].flat().filter((root) => typeof root === "string")
    .map((root) => root.replace(/^\/(?=\w:)/, ""));
  const root = roots.length > 1 ? roots.find(armedAround) ?? roots[0] : roots[0];
  const own = optionalText(fieldsOf(payload.tool_input).working_directory) || payload.cwd;
  return resolve(root ?? text(payload, "cwd"), optionalText(own) ?? "");
}

function toolCall(tool: unknown, given: unknown, cwd: string): ToolCall | undefined {
  const input = fieldsOf(given);
  const path = () => resolve(cwd, optionalText(input.path) ?? text(input, "file_path"));
  switch (tool) {
    case "Shell":
      return { kind: "shell", command: text(input, "command") };
    case "Write":
    case "StrReplace": {
      const fields = { content: input.contents, ...input };
      return { kind: "edit", edits: [editOf(path(), fields, input.replace_all)] };
    }
    case "Delete":
      return { kind: "edit", edits: [{ path: path(), after: () => null }] };
    case "ApplyPatch":
      return {
        kind: "edit",
        edits: editsOfPatch(optionalText(given) ?? text(input, "patch"), cwd),
      };
  }
}

function momentOf(payload: Payload, cwd: string): Moment | undefined {
  const around = (moment: "before" | "after", tool: unknown, input: unknown) => {
    const call = toolCall(tool, input, cwd);
    return call && { moment, call };
  };
  switch (text(payload, "hook_event_name")) {
    case "sessionStart":
      return { moment: "session", fresh: true };
    case "sessionEnd":
      return { moment: "session-end" };
    case "beforeSubmitPrompt":
      return isStopFeedback(payload.prompt) ? undefined : { moment: "prompt" };
    case "preToolUse":
      return around("before", payload.tool_name, payload.tool_input);
    case "beforeShellExecution":
      return around("before", "Shell", payload);
    case "postToolUse":
      return around("after", payload.tool_name, payload.tool_input);
    case "afterFileEdit":
      return around("after", "Write", payload);
    case "stop":
      // A person who cancels a turn does not want the agent sent back to it.
      return payload.status === "aborted" || payload.status === "error"
        ? { moment: "session-end" }
        : { moment: "stop", helpersRunning: false };
  }
}

export const cursorHooks: HookAdapter = {
  asks: false,

  read(payload) {
    const cwd = folderOf(payload);
    const moment = momentOf(payload, cwd);
    return moment && { ...moment, session: optionalText(payload.conversation_id) ?? "", cwd };
  },

  // Cursor can take silence for a broken hook, so every event gets an object.
  reply({ verdict, agent, person }, _event, payload) {
    switch (payload.hook_event_name) {
      case "preToolUse":
      case "beforeShellExecution":
        return verdict
          ? { permission: "deny", agent_message: agent, user_message: person ?? agent }
          : { permission: "allow" };
      case "beforeSubmitPrompt":
        return { continue: true };
      case "sessionStart":
      case "postToolUse":
        return { additional_context: agent ?? person };
      case "stop": {
        if (verdict) return { followup_message: asStopFeedback(agent) };
        // It has no message for the person, who must still hear that the work is not verified.
        const relay = `${person}\nTell the user this, change nothing more, and end your turn.`;
        return person ? { followup_message: asStopFeedback(relay) } : {};
      }
      default:
        return {};
    }
  },
};
