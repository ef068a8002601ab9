import type { Decision, HookEvent } from "../hooks/event.ts";

export type Payload = Record<string, unknown>;

/** One host's hook protocol. Hosts add fields often, so an adapter reads only what it needs. */
export interface HookAdapter {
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
