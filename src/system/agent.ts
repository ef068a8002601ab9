export const AGENT_HOSTS = ["claude", "codex"] as const;
export type AgentHost = typeof AGENT_HOSTS[number];

/** 0 switches a limit off. */
export interface AgentLimits {
  turns: number;
  bytes: number;
  seconds: number;
  /** As the host prices it, which is real spend only for the host's own models. */
  budgetUsd: number;
}

/** An endpoint other than the user's own. It receives this token and no other credential. */
export interface Route {
  url: string;
  token: string;
  /** Further variables for the host, such as its model aliases. */
  env: Readonly<Record<string, string>>;
}

/** One question to a fresh, read-only agent that keeps no session and runs no hooks. */
export interface AgentRequest {
  host: AgentHost;
  prompt: string;
  cwd: string;
  model?: string | undefined;
  /** The JSON schema of the answer. */
  schema?: Record<string, unknown> | undefined;
  /** Without one, the agent runs on the user's own login and settings. */
  route?: Route | undefined;
  limits: AgentLimits;
  signal?: AbortSignal | undefined;
  heartbeat?: { seconds: number; beat(pulse: Pulse): void } | undefined;
}

export type AgentEnding =
  | "answered"
  | "turn-cap"
  | "budget-cap"
  | "byte-cap"
  | "timed-out"
  | "login"
  | "quota"
  | "overloaded"
  | "session-lost"
  | "schema-refused"
  | "api-error"
  | "no-result"
  | "not-started"
  | "cancelled";

/** What an agent's output stream has said so far. */
export interface Transcript {
  /** Absent while the agent is at work. */
  ending?: AgentEnding | undefined;
  /** The host's own words for an ending other than `answered`. */
  detail: string;
  /** The host is only retrying what cannot succeed soon, so waiting for its end is no use. */
  hopeless: boolean;
  /** The agent's last message. */
  text: string;
  /** The answer, if the host validated one against the schema. */
  structured?: unknown;
  /** The model that replied, or else the one that was asked for. */
  model: string;
  session: string;
  /** The latest tool call, in a few words. */
  activity: string;
  events: number;
  turns: number;
  tokens: number;
  cost: number;
}

/** Folds one host's output stream into a transcript, in pieces of any size. */
export interface StreamReader {
  readonly transcript: Transcript;
  feed(text: string): void;
  /** Reads a last line that has no newline. */
  end(): Transcript;
}

/** Signs of life of a running agent. */
export interface Pulse extends Pick<Transcript, "model" | "events" | "turns"> {
  bytes: number;
  seconds: number;
  idleSeconds: number;
}

export interface AgentRun extends Transcript, Pulse {
  ending: AgentEnding;
  stderr: string;
}

/** Never throws for what the agent or its provider does: that is in `ending`. */
export type AgentRunner = (request: AgentRequest) => Promise<AgentRun>;
