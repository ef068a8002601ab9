import { type Body, historyOf, type Protocol, type Step, textOf } from "./script.ts";

function part(step: Step): object {
  if ("answer" in step) return { text: JSON.stringify(step.answer) };
  if ("shell" in step) return part({ tool: "run_shell_command", input: { command: step.shell } });
  if ("write" in step) {
    return part({ tool: "write_file", input: { file_path: step.write, content: step.content } });
  }
  return "text" in step ? step : { functionCall: { name: step.tool, args: step.input } };
}

/** The Gemini API, which Gemini CLI speaks. */
export const gemini: Protocol = {
  read: ({ systemInstruction, contents = [], tools = [] }, path) => ({
    model: /models\/([^:]+)/.exec(path)?.[1] ?? "",
    system: textOf(systemInstruction),
    ...historyOf(contents, (content) => content.role === "model"),
    tools: tools.flatMap((tool: Body) => tool.functionDeclarations ?? [])
      .map((declared: Body) => declared.name),
    schema: undefined,
  }),
  write(steps, _request, promptTokenCount) {
    const content = { role: "model", parts: steps.map(part) };
    const usageMetadata = { promptTokenCount, candidatesTokenCount: 10 };
    const candidates = [{ content, finishReason: "STOP" }];
    return `data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`;
  },
};
