import type { ToolEvent, ToolReader } from "../agents.ts";
import { tailOf } from "./files.ts";

/** Enough for several tool calls with their output. */
const WINDOW_BYTES = 2 ** 19;

export interface Activity {
  /** The latest tool calls, oldest first. */
  commands: string[];
  /** A call that began and has not ended. */
  pending: string | undefined;
}

function eventsIn(line: string, read: ToolReader): ToolEvent[] {
  let event;
  try {
    event = line.startsWith("{") && JSON.parse(line);
  } catch {
    return []; // The window's first line, or one that is still being written.
  }
  if (!event) return [];
  // Any other program reports a finished command as `{"command": "..."}`.
  const own = typeof event.command === "string" && !event.subtype;
  return own ? [{ id: "", command: event.command }, { id: "" }] : read(event);
}

/** What a job has been doing, from the end of its event stream. */
export function activityOf(eventsFile: string, read: ToolReader): Activity {
  const commands: string[] = [];
  const open = new Map<string, string>();
  for (const line of tailOf(eventsFile, WINDOW_BYTES).split("\n")) {
    for (const { id, command } of eventsIn(line, read)) {
      if (command === undefined) open.delete(id);
      else {
        commands.push(command);
        open.set(id, command);
      }
    }
  }
  return { commands, pending: [...open.values()].at(-1) };
}
