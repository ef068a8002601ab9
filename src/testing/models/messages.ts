import {
  type Body,
  event,
  historyOf,
  type ModelRequest,
  type Protocol,
  type Step,
  textOf,
  uniqueId,
} from "./script.ts";

const STRUCTURED = "StructuredOutput";

function plain(step: Step, { schema }: ModelRequest) {
  if ("shell" in step) return { tool: "Bash", input: { command: step.shell } };
  if ("write" in step) {
    return { tool: "Write", input: { file_path: step.write, content: step.content } };
  }
  if (!("answer" in step)) return step;
  return schema ? { tool: STRUCTURED, input: step.answer } : { text: JSON.stringify(step.answer) };
}

function block(step: ReturnType<typeof plain>, index: number): string {
  const [content_block, delta] = "text" in step
    ? [{ type: "text", text: "" }, { type: "text_delta", text: step.text }]
    : [
      { type: "tool_use", id: uniqueId("toolu"), name: step.tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
    ];
  return event("content_block_start", { index, content_block }) +
    event("content_block_delta", { index, delta }) + event("content_block_stop", { index });
}

/** The Anthropic Messages API, which Claude Code speaks. */
export const messages: Protocol = {
  read: ({ model, system, messages = [], tools = [] }) => ({
    model,
    system: textOf(system),
    ...historyOf(messages, (message) => message.role === "assistant"),
    tools: tools.map((tool: Body) => tool.name),
    schema: tools.find((tool: Body) => tool.name === STRUCTURED)?.input_schema,
  }),
  write(steps, request, input_tokens) {
    const blocks = steps.map((step) => plain(step, request));
    const message = {
      id: uniqueId("msg"),
      type: "message",
      role: "assistant",
      model: request.model,
      content: [],
      stop_reason: null,
      usage: { input_tokens, output_tokens: 10 },
    };
    const stop_reason = blocks.some((step) => "tool" in step) ? "tool_use" : "end_turn";
    return [
      event("message_start", { message }),
      ...blocks.map(block),
      event("message_delta", { delta: { stop_reason }, usage: { output_tokens: 10 } }),
      event("message_stop"),
    ].join("");
  },
};
