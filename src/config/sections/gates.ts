import * as z from "zod";

const seconds = z.number().positive().max(86_400);
const words = z.array(z.string().min(1));

const toolSchema = z.strictObject({
  program: words.min(1).optional().describe("What starts the tool, such as [uv, run, pytest]."),
  args: z.array(z.string()).optional().describe("Added after dualring's own arguments."),
  env: z.record(z.string(), z.string()).optional().describe("Variables to set for the tool."),
  advisory: z.boolean().optional().describe("The tool's findings only warn."),
  timeoutSeconds: seconds.optional().describe("For one run of the tool."),
});

const customSchema = z.strictObject({
  name: z.string().regex(/^\w[\w.-]*$/, "use letters, digits, dots and dashes").describe(
    "The gate's name in reports and for `dualring gate`.",
  ),
  command: z.union([z.string().trim().min(1), words.min(1)], {
    error: "expected a shell command, or a list of arguments",
  }).describe("Run at the root. {files} is the changed files; {report} is a file to write."),
  files: z.union([z.string().min(1).transform((glob) => [glob]), words.min(1)]).default(["**"])
    .describe("Paths or globs. The gate runs when one of them changes."),
  format: z.preprocess(
    (value) => typeof value === "string" ? value.toLowerCase() : value,
    z.enum(["exit", "sarif", "junit"]),
  ).default("exit").describe("What gives the result: the exit status, or a report."),
  report: z.string().min(1).optional()
    .describe("Where the command writes its report, if not to {report} or stdout."),
  fast: z.boolean().default(false).describe("Also run after each edit. Needs {files}."),
  advisory: z.boolean().default(false).describe("The gate's findings only warn."),
  timeoutSeconds: seconds.optional().describe("For one run of the command."),
}).refine((gate) => !gate.fast || String(gate.command).includes("{files}"), {
  path: ["fast"],
  message: "a fast gate needs {files} in its command",
});

export type ToolSettings = z.output<typeof toolSchema>;
export type CustomGate = z.output<typeof customSchema>;

export const gatesSections = {
  gates: z.strictObject({
    tools: z.record(z.string(), z.union([z.boolean(), toolSchema])).default({})
      .describe("By name: true or settings adopt a tool, and false switches it off."),
    custom: z.array(customSchema).default([]).refine(
      (gates) => new Set(gates.map(({ name }) => name)).size === gates.length,
      "two gates have the same name",
    ).describe("The project's own gates."),
    ignore: words.default([]).describe("Paths or globs that no built-in tool examines."),
    timeoutSeconds: seconds.default(600).describe("For one run of one tool."),
    parallel: z.int().min(1).optional().describe("Tools at a time. By default, one a core."),
  }).prefault({}).describe("The tools and tests that examine a change."),
};
