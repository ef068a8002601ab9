import { parse } from "jsonc-parser";
import {
  GUARD_SECONDS,
  type HostSetup,
  markdownRole,
  nestedHooks,
  STOP_SECONDS,
  type Wire,
  WORK_SECONDS,
} from "../setup.ts";

const SETTINGS = ".gemini/settings.json";
const MILLISECONDS = 1000;
const READERS = ["read_file", "grep_search", "glob", "list_directory"];

const matcher = "^(write_file|replace|run_shell_command)$";

const WIRES: Record<string, Wire> = {
  SessionStart: { seconds: WORK_SECONDS, warns: true },
  BeforeAgent: { seconds: WORK_SECONDS },
  BeforeTool: { matcher, seconds: GUARD_SECONDS },
  AfterTool: { matcher, seconds: WORK_SECONDS },
  AfterAgent: { seconds: STOP_SECONDS, warns: true },
  SessionEnd: { seconds: 3 },
};

export const geminiSetup: HostSetup = {
  title: "Gemini CLI",
  programs: ["gemini"],
  traces: [".gemini", "GEMINI.md"],
  settings: { shared: SETTINGS },
  switches: ["~/.gemini/settings.json"],
  rejects: ["a trailing comma", "a byte order mark"],
  hooks: (program = "dualring") => nestedHooks(program, "gemini", WIRES, MILLISECONDS),
  // No allowlist: one command under `tools.allowed` makes it deny every other, in any mode.
  skills: ".agents/skills",
  roles: {
    folder: ".gemini/agents",
    render: (role) => markdownRole(role, role.readOnly ? { tools: READERS } : {}),
  },
  instructions(read) {
    const names = [parse(read(SETTINGS) ?? "")?.context?.fileName].flat()
      .filter((name) => typeof name === "string");
    return names.find((name) => read(name) !== undefined) ?? names[0] ?? "GEMINI.md";
  },
  beforeWrite: (cwd, file_path) => ({
    hook_event_name: "BeforeTool",
    cwd,
    tool_name: "write_file",
    tool_input: { file_path, content: "" },
  }),
  firstRun: "start `gemini` in the repository's root, and trust the folder",
  advice: "Gemini CLI runs these hooks when it starts in this folder and trusts it.",
};
