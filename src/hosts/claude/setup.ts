import { fieldsOf } from "../hook-adapter.ts";
import {
  GUARD_SECONDS,
  type HostSetup,
  nestedHooks,
  STOP_SECONDS,
  type Wire,
  WORK_SECONDS,
} from "../setup.ts";

const matcher = "Write|Edit|NotebookEdit|Bash|PowerShell";

export const CLAUDE_WIRES: Record<string, Wire> = {
  SessionStart: { seconds: WORK_SECONDS, warns: true },
  UserPromptSubmit: { seconds: WORK_SECONDS },
  PreToolUse: { matcher, seconds: GUARD_SECONDS },
  PostToolUse: { matcher, seconds: WORK_SECONDS },
  PostToolUseFailure: { matcher, seconds: WORK_SECONDS },
  ConfigChange: { seconds: GUARD_SECONDS },
  SubagentStop: { seconds: WORK_SECONDS },
  Stop: { seconds: STOP_SECONDS, warns: true },
  SessionEnd: { seconds: 3 },
};

/** Common settings. One of another type makes it drop the whole file, without a word. */
const TYPES = {
  "env": "an object",
  "model": "a string",
  "permissions.deny": "a list",
  "permissions.ask": "a list",
  "includeCoAuthoredBy": "a boolean",
  "cleanupPeriodDays": "a number",
};

const typeOf = (value: unknown) =>
  Array.isArray(value) ? "a list" : typeof value === "object" ? "an object" : `a ${typeof value}`;

const misfits = (settings: unknown) =>
  Object.entries(TYPES).flatMap(([path, type]) => {
    const value = path.split(".").reduce((outer, key) => fieldsOf(outer)[key], settings);
    return value === undefined || typeOf(value) === type ? [] : [`"${path}" that is not ${type}`];
  });

export const claudeSetup: HostSetup = {
  title: "Claude Code",
  programs: ["claude"],
  traces: [".claude", "CLAUDE.md"],
  settings: { shared: ".claude/settings.json", personal: ".claude/settings.local.json" },
  switches: ["~/.claude/settings.json"],
  rejects: ["a comment", "a trailing comma"],
  misfits,
  mainCheckout: "also",
  hooks: (program = "dualring") => nestedHooks(program, "claude", CLAUDE_WIRES),
  allowlist: { path: ["permissions", "allow"], rule: (command) => `Bash(${command}:*)` },
  skills: ".claude/skills",
  roles: { folder: ".claude/agents", render: ({ source }) => ({ extension: "md", text: source }) },

  // It reads AGENTS.md only while there is no CLAUDE.md, so a new one would hide the project's rules.
  instructions(read) {
    const own = ["CLAUDE.md", ".claude/CLAUDE.md"].find((path) => read(path) !== undefined);
    if (read("AGENTS.md") === undefined) return own ?? "CLAUDE.md";
    return own && !/^\s*@(\.\.?\/)?AGENTS\.md\s*$/m.test(read(own) ?? "") ? own : "AGENTS.md";
  },

  beforeWrite: (cwd, file_path) => ({
    hook_event_name: "PreToolUse",
    cwd,
    tool_name: "Write",
    tool_input: { file_path, content: "" },
  }),
};
