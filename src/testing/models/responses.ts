import {
  type Body,
  event,
  historyOf,
  type Protocol,
  type Step,
  textOf,
  uniqueId,
} from "./script.ts";

function item(step: Step): object {
  if ("answer" in step) return item({ text: JSON.stringify(step.answer) });
  if ("shell" in step) {
    return item({ tool: "exec_command", input: { cmd: step.shell, yield_time_ms: 30_000 } });
  }
  if ("write" in step) {
    const added = step.content.replace(/\n$/, "").replace(/^/gm, "+");
    const input = `*** Begin Patch\n*** Add File: ${step.write}\n${added}\n*** End Patch\n`;
    return item({ tool: "apply_patch", input });
  }
  if ("text" in step) {
    const content = [{ type: "output_text", text: step.text }];
    return { type: "message", role: "assistant", id: uniqueId("msg"), content };
  }
  const call = { call_id: uniqueId("call"), name: step.tool, namespace: step.namespace };
  return typeof step.input === "string"
    ? { type: "custom_tool_call", ...call, input: step.input }
    : { type: "function_call", ...call, arguments: JSON.stringify(step.input) };
}

/** The OpenAI Responses API, which Codex speaks. */
export const responses: Protocol = {
  read: ({ model, instructions, input = [], tools = [], text }) => ({
    model,
    system: textOf(instructions),
    ...historyOf(input, (entry) => entry.role === "assistant" || /_call$/.test(entry.type)),
    tools: tools.map((tool: Body) => tool.name ?? tool.type),
    schema: text?.format?.schema,
  }),
  write(steps, _request, input_tokens) {
    const id = uniqueId("resp");
    const usage = { input_tokens, output_tokens: 10, total_tokens: input_tokens + 10 };
    return [
      event("response.created", { response: { id } }),
      ...steps.map((step) => event("response.output_item.done", { item: item(step) })),
      event("response.completed", { response: { id, usage } }),
    ].join("");
  },
};
