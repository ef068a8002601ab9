import type { ToolCall } from "../../hooks/event.ts";
import { claudeHooks, momentOf, remark } from "../claude/hook.ts";
import { fieldsOf, type HookAdapter, originOf, type Payload, text } from "../hook-adapter.ts";
import { editsOfPatch } from "../patch.ts";

function toolCall(payload: Payload): ToolCall | undefined {
  const command = () => text(fieldsOf(payload.tool_input), "command");
  if (payload.tool_target_is_remote === true) return;
  if (payload.tool_name === "Bash") return { kind: "shell", command: command() };
  if (payload.tool_name !== "apply_patch") return;
  return { kind: "edit", edits: editsOfPatch(command(), text(payload, "cwd")) };
}

/** Codex ignores a whole answer, and so allows the call, if it holds one key that it does not know. */
export const codexHooks: HookAdapter = {
  asks: false,

  read(payload) {
    const moment = momentOf(payload, toolCall);
    return moment && { ...moment, ...originOf(payload) };
  },

  // A block after a call would replace the call's result, and in code mode abort the whole script.
  reply: (decision, event, payload) =>
    event?.moment === "after"
      ? remark(decision, payload)
      : claudeHooks.reply(decision, event, payload),
};
