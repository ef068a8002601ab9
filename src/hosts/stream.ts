import type { AgentEnding, StreamReader, Transcript } from "../system/agent.ts";

export type Fields = Readonly<Record<string, unknown>>;

// Hosts add and change fields often, so a value of another type counts as absent.
export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? value as Fields : {};
export const listOf = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
export const stringOf = (value: unknown): string => typeof value === "string" ? value : "";
export const amountOf = (value: unknown): number =>
  typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;

/** What an HTTP status from a model's API means for the run. */
export function endingOfStatus(status: number): AgentEnding {
  if (status === 401 || status === 403) return "login";
  if (status === 402 || status === 429) return "quota";
  return status >= 500 ? "overloaded" : "api-error";
}

/** A reader of JSON lines. Lines that are not JSON are passed over. */
export function lineReader(take: (event: Fields, transcript: Transcript) => void): StreamReader {
  const transcript: Transcript = {
    detail: "",
    hopeless: false,
    text: "",
    model: "",
    session: "",
    activity: "",
    events: 0,
    turns: 0,
    tokens: 0,
    cost: 0,
  };
  let pending = "";
  const flush = () => {
    const line = pending.trim();
    pending = "";
    let event;
    try {
      event = line.startsWith("{") && JSON.parse(line);
    } catch {
      return;
    }
    if (!event) return;
    transcript.events++;
    take(event, transcript);
  };
  return {
    transcript,
    feed(text) {
      text.split("\n").forEach((piece, at) => {
        if (at > 0) flush();
        pending += piece;
      });
    },
    end() {
      flush();
      return transcript;
    },
  };
}
