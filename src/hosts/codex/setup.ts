import { stringify } from "smol-toml";
import {
  GUARD_SECONDS,
  type HostSetup,
  nestedHooks,
  STOP_SECONDS,
  type Wire,
  WORK_SECONDS,
} from "../setup.ts";

const matcher = "apply_patch|Bash";

// No hook has `onFailure`: at a stop, Codex would repeat a failing one without end.
const WIRES: Record<string, Wire> = {
  SessionStart: { seconds: WORK_SECONDS, warns: true },
  UserPromptSubmit: { seconds: WORK_SECONDS },
  PreToolUse: { matcher, seconds: GUARD_SECONDS },
  PostToolUse: { matcher, seconds: WORK_SECONDS },
  SubagentStop: { seconds: WORK_SECONDS },
  Stop: { seconds: STOP_SECONDS, warns: true },
  SessionEnd: { seconds: 3 },
};

export const codexSetup: HostSetup = {
  title: "Codex",
  programs: ["codex"],
  traces: [".codex"],
  settings: { shared: ".codex/hooks.json" },
  switches: [".codex/config.toml", "~/.codex/config.toml"],
  rejects: ["a comment", "a trailing comma", "a byte order mark"],
  misfits: (settings) =>
    Object.keys(settings).filter((key) => key !== "hooks" && key !== "description")
      .map((key) => `the unknown key ${JSON.stringify(key)}`),
  aliases: { apply_patch: ["Edit", "Write"] },
  mainCheckout: "only",
  hooks: (program = "dualring") => nestedHooks(program, "codex", WIRES),
  // No allowlist: every everyday command works inside its sandbox, and a rule would let one out.
  skills: ".agents/skills",
  roles: {
    folder: ".codex/agents",
    render: ({ name, description, readOnly, body }) => ({
      extension: "toml",
      text: stringify({
        name,
        description,
        ...readOnly && { sandbox_mode: "read-only" },
        developer_instructions: body,
      }),
    }),
  },
  instructions: (read) => read("AGENTS.override.md") ? "AGENTS.override.md" : "AGENTS.md",
  beforeWrite: (cwd, path) => ({
    hook_event_name: "PreToolUse",
    cwd,
    tool_name: "apply_patch",
    tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+\n*** End Patch\n` },
  }),
  firstRun: "start `codex` here, and approve the hooks if it has not trusted them",
  advice: "Codex skips hooks until you trust them: start `codex` here, trust the project, " +
    "and approve dualring's entries under /hooks.",
};
