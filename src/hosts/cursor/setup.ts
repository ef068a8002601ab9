import {
  GUARD_SECONDS,
  hookCommand,
  type HostSetup,
  markdownRole,
  STOP_SECONDS,
  WORK_SECONDS,
} from "../setup.ts";

const matcher = "^(Write|StrReplace|Delete|ApplyPatch|Shell)$";

/** More than the blocks that dualring gives in a turn, so that it says how the turn ended. */
const LOOP_LIMIT = 10;

export const cursorSetup: HostSetup = {
  title: "Cursor",
  programs: ["cursor", "cursor-agent"],
  traces: [".cursor", ".cursorrules"],
  settings: { shared: ".cursor/hooks.json" },
  switches: [],
  rejects: [],
  required: { version: 1 },

  // The agent never hears an answer to afterFileEdit or postToolUseFailure, so neither is used.
  hooks(program = "dualring") {
    const entry = (timeout: number, otherwise: object = {}, more: object = {}) => [
      { command: hookCommand(program, "cursor", otherwise), timeout, ...more },
    ];
    const additional_context = "Tell the user: dualring is not on PATH, so no work is verified.";
    return {
      sessionStart: entry(WORK_SECONDS, { additional_context }),
      beforeSubmitPrompt: entry(WORK_SECONDS, { continue: true }),
      preToolUse: entry(GUARD_SECONDS, { permission: "allow" }, { matcher }),
      postToolUse: entry(WORK_SECONDS, {}, { matcher }),
      stop: entry(STOP_SECONDS, {}, { loop_limit: LOOP_LIMIT }),
      sessionEnd: entry(3),
    };
  },
  skills: ".agents/skills",
  roles: {
    folder: ".cursor/agents",
    render: (role) => markdownRole(role, role.readOnly ? { readonly: true } : {}),
  },
  instructions: () => "AGENTS.md",
  beforeWrite: (cwd, file_path) => ({
    hook_event_name: "preToolUse",
    cursor_version: "0",
    workspace_roots: [cwd],
    tool_name: "Write",
    tool_input: { file_path, content: "" },
  }),
  firstRun: "open this folder in Cursor, trust the workspace, and start a chat",
  advice: "Cursor runs these hooks in a trusted workspace. dualring follows Cursor's " +
    "documentation, and has not been run in it.",
};
