import { resolve } from "pathe";
import { type Decision, type Edit, type HookEvent, replacing } from "../hooks/event.ts";

export type Payload = Record<string, unknown>;

/** One host's hook protocol. Hosts add fields often, so an adapter reads only what it needs. */
export interface HookAdapter {
  /** Whether the host can put a question to the person. One that cannot is never asked to. */
  asks: boolean;
  /** What the payload reports, or `undefined` for an event that is nothing to dualring. */
  read(payload: Payload): HookEvent | undefined;
  /** The JSON for stdout, or `undefined` for silence. `event` is absent if the payload was bad. */
  reply(decision: Decision, event: HookEvent | undefined, payload: Payload): unknown;
}

// These stand in for a validator, whose loading alone would take the whole of a hook's budget.

export const fieldsOf = (value: unknown): Payload =>
  typeof value === "object" && value !== null ? value as Payload : {};

export const optionalText = (value: unknown): string | undefined =>
  typeof value === "string" ? value : undefined;

/** A field that the host always sends. */
export function text(fields: Payload, name: string): string {
  const value = fields[name];
  if (typeof value === "string") return value;
  throw new Error(`the payload has no text field "${name}"`);
}

/** Who acts, in the fields that most hosts share. */
export const originOf = (payload: Payload) => ({
  session: optionalText(payload.session_id) ?? "",
  agent: optionalText(payload.agent_id),
  cwd: resolve(text(payload, "cwd")),
});

/** The edit of a tool that takes either a file's whole `content`, or an old and a new string. */
export function editOf(path: string, input: Payload, everywhere: unknown): Edit {
  const [old, fresh] = [optionalText(input.old_string), optionalText(input.new_string)];
  return old === undefined || fresh === undefined
    ? { path, after: () => optionalText(input.content) }
    : replacing(path, old, fresh, everywhere === true);
}

export const sessionFrom = (source: unknown) =>
  ({ moment: "session", fresh: source !== "resume" && source !== "compact" }) as const;

// Some hosts hand a refused stop back as a prompt. Taken for a person's, it would begin a new turn,
// and the unfinished work would become that turn's base.
export const asStopFeedback = (reason = ""): string => `Stop hook feedback from ${reason}`;

export const isStopFeedback = (prompt: unknown): boolean =>
  /^(<user_query>)?Stop hook feedback from dualring:/m.test(String(prompt));
