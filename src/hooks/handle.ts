import { describeFailure } from "../system/errors.ts";
import { NESTED } from "../system/self.ts";
import { armedAround } from "./armed.ts";
import { type Decision, type HookEvent, tell } from "./event.ts";
import { guardEdits } from "./guard-edit.ts";
import { guardCommand } from "./guard-shell.ts";

// Each moment loads only its own code: the hooks around an edit run hundreds of times in a task.
async function decide(event: HookEvent): Promise<Decision> {
  if (event.moment === "before" && event.call.kind === "edit") {
    return await guardEdits(event.call.edits, event.cwd);
  }
  if (event.moment === "after" && event.call.kind === "edit") {
    return await (await import("./after-edit.ts")).afterEdits(event.call.edits, event);
  }
  const repo = armedAround(event.cwd);
  if (!repo) return {};
  switch (event.moment) {
    case "before":
      return event.call.kind === "shell"
        ? await guardCommand(repo, event.call.command, event.cwd)
        : {};
    case "after":
      return await (await import("./after-shell.ts")).afterShell(repo, event);
    case "session":
    case "prompt":
    case "session-end":
      return await (await import("./turn.ts")).onTurn(repo, event);
    case "settings":
      return await (await import("./settings.ts")).onSettings(repo, event);
    case "subagent-end":
      return await (await import("./subagent.ts")).onSubagentEnd(repo, event);
    case "stop":
      return await (await import("./stop.ts")).onStop(repo, event);
  }
}

/** What to do about an event. When dualring itself cannot go on, it says so and steps aside. */
export async function handle(event: HookEvent): Promise<Decision> {
  if (Deno.env.get(NESTED)) return {};
  try {
    return await decide(event);
  } catch (error) {
    if (Deno.env.get("DUALRING_DEBUG")) console.error(error);
    // Between tool calls the news would only repeat. The stop is where it matters.
    if (event.moment === "before" || event.moment === "after") return {};
    return tell(`the work is not being verified. ${describeFailure(error)}`);
  }
}
