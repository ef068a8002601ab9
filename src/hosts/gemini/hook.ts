import { resolve } from "pathe";
import type { Moment, ToolCall } from "../../hooks/event.ts";
import { remark } from "../claude/hook.ts";
import {
  asStopFeedback,
  editOf,
  fieldsOf,
  type HookAdapter,
  isStopFeedback,
  optionalText,
  originOf,
  type Payload,
  sessionFrom,
  text,
} from "../hook-adapter.ts";

function toolCall(payload: Payload, input: Payload): ToolCall | undefined {
  if (payload.tool_name === "run_shell_command") {
    return { kind: "shell", command: text(input, "command") };
  }
  if (payload.tool_name !== "write_file" && payload.tool_name !== "replace") return;
  const path = resolve(text(payload, "cwd"), text(input, "file_path"));
  return { kind: "edit", edits: [editOf(path, input, input.allow_multiple)] };
}

function momentOf(payload: Payload, input: Payload): Moment | undefined {
  const name = text(payload, "hook_event_name");
  switch (name) {
    case "SessionStart":
      return sessionFrom(payload.source);
    case "SessionEnd":
      return { moment: "session-end" };
    case "BeforeAgent":
      return isStopFeedback(payload.prompt) ? undefined : { moment: "prompt" };
    case "BeforeTool":
    case "AfterTool": {
      const call = toolCall(payload, input);
      return call && { moment: name === "BeforeTool" ? "before" : "after", call };
    }
    case "AfterAgent":
      return { moment: "stop", helpersRunning: false };
  }
}

export const geminiHooks: HookAdapter = {
  asks: false,

  read(payload) {
    const input = fieldsOf(payload.tool_input);
    const moment = momentOf(payload, input);
    if (!moment) return;
    const origin = originOf(payload);
    return { ...moment, ...origin, cwd: resolve(origin.cwd, optionalText(input.dir_path) ?? "") };
  },

  // A denial after a call would hide the call's result from the agent.
  reply(decision, event, payload) {
    const { verdict, agent, person } = decision;
    if (!verdict || event?.moment === "after") return remark(decision, payload);
    const told = remark({ person }, payload);
    return event?.moment === "stop"
      ? { ...told, decision: "block", reason: asStopFeedback(agent) }
      : { ...told, decision: "deny", reason: agent };
  },
};
