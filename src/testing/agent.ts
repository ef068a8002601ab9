import assert from "node:assert/strict";
import { readText } from "../system/files.ts";
import { DUALRING, type Sandbox } from "./sandbox.ts";

/** What a hook answered. */
export interface Heard {
  verdict: "allow" | "deny" | "ask" | "block";
  /** What the model is told. */
  agent: string;
  /** What the person is told. */
  person: string;
  /** It printed nothing at all. */
  silent: boolean;
}

/** Plays an agent in Claude Code: it sends the host's payloads to the built hook, and obeys it. */
export class Agent {
  constructor(readonly box: Sandbox, readonly session = "session-1", readonly cwd = ".") {}

  async hook(event: string, fields: Record<string, unknown> = {}): Promise<Heard> {
    const cwd = this.box.path(this.cwd);
    const stdin = JSON.stringify({
      session_id: this.session,
      cwd,
      hook_event_name: event,
      ...fields,
    });
    const env = { DUALRING_DEBUG: "1" };
    const called = await this.box.call([DUALRING, "hook", "claude"], { cwd, stdin, env });
    assert.equal(called.code, 0, called.output);
    const reply = called.stdout ? called.json : {};
    const { permissionDecision, permissionDecisionReason, additionalContext } =
      reply.hookSpecificOutput ?? {};
    return {
      verdict: permissionDecision ?? reply.decision ?? "allow",
      agent: permissionDecisionReason ?? reply.reason ?? additionalContext ?? "",
      person: reply.systemMessage ?? "",
      silent: called.output === "",
    };
  }

  prompt(prompt = "go"): Promise<Heard> {
    return this.hook("UserPromptSubmit", { prompt });
  }

  stop(fields: Record<string, unknown> = {}): Promise<Heard> {
    return this.hook("Stop", { stop_hook_active: false, background_tasks: [], ...fields });
  }

  /** The refusal before the call, or else the answer after it. */
  private async use(tool_name: string, tool_input: object, act: () => Promise<boolean> | boolean) {
    const before = await this.hook("PreToolUse", { tool_name, tool_input });
    if (before.verdict !== "allow") return before;
    return await this.hook(await act() ? "PostToolUse" : "PostToolUseFailure", {
      tool_name,
      tool_input,
    });
  }

  write(path: string, content: string): Promise<Heard> {
    return this.use("Write", { file_path: this.box.path(path), content }, () => {
      this.box.write({ [path]: content });
      return true;
    });
  }

  edit(path: string, old_string: string, new_string: string): Promise<Heard> {
    const file_path = this.box.path(path);
    assert.ok(readText(file_path)?.includes(old_string), `${path} does not hold ${old_string}`);
    return this.use("Edit", { file_path, old_string, new_string, replace_all: false }, () => {
      this.box.write({ [path]: this.box.read(path).replace(old_string, () => new_string) });
      return true;
    });
  }

  /** Runs a shell command. `output` is empty if it was not allowed to run. */
  async bash(command: string): Promise<Heard & { output: string; code: number | undefined }> {
    const ran = { output: "", code: undefined as number | undefined };
    const heard = await this.use("Bash", { command }, async () => {
      const env = { CLAUDE_CODE_SESSION_ID: this.session };
      const { output, code } = await this.box.call(["sh", "-c", command], {
        cwd: this.cwd,
        env,
      });
      Object.assign(ran, { output, code });
      return code === 0;
    });
    return { ...heard, ...ran };
  }
}
