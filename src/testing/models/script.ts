/** One thing that a scripted model does. The first four work on every host. */
export type Step =
  | { text: string }
  | { shell: string }
  | { write: string; content: string }
  /** A final answer as data: through the host's structured output if it asked for that. */
  | { answer: unknown }
  /** A tool of the host's own. A string input is a Codex custom tool, such as `apply_patch`. */
  | { tool: string; input: unknown; namespace?: string };

export type Reply =
  | Step
  | Step[]
  | { steps: Step[]; inputTokens: number }
  | { status: number; message?: string; headers?: Record<string, string> }
  /** Accepts the request and never answers. */
  | { hang: true };

/** What a host's protocol says about the conversation so far. */
export interface Conversation {
  model: string;
  system: string;
  /** Everything that came before the model's first turn. */
  prompt: string;
  /** Everything since the model's last turn: tool results and what hooks said. */
  latest: string;
  /** How many turns the model has taken. */
  turn: number;
  tools: string[];
  /** The host asked for an answer in this JSON schema. */
  schema: unknown;
}

export interface ModelRequest extends Conversation {
  host: "claude" | "codex" | "gemini";
  path: string;
  headers: Record<string, string>;
  /** The whole body, as it was sent. */
  raw: string;
}

export type Script = (request: ModelRequest) => Reply | Promise<Reply>;

// deno-lint-ignore no-explicit-any
export type Body = any;

/** One host's wire format. */
export interface Protocol {
  read(body: Body, path: string): Conversation;
  /** The text of a server-sent event stream. */
  write(steps: Step[], request: ModelRequest, inputTokens: number): string;
}

const DONE: Reply = { text: "done" };

/** Plays the replies in order in each conversation, then says "done". */
export const turns = (...replies: (Reply | Script)[]): Script => (request) => {
  const reply = replies[request.turn] ?? DONE;
  return typeof reply === "function" ? reply(request) : reply;
};

/** Plays the replies in the order of the requests, whatever their conversation. The last repeats. */
export function inOrder(...replies: (Reply | Script)[]): Script {
  let asked = 0;
  return (request) => {
    const reply = replies[Math.min(asked++, replies.length - 1)] ?? DONE;
    return typeof reply === "function" ? reply(request) : reply;
  };
}

/** Tells conversations apart by a text in their system prompt or first prompt. */
export const byPrompt =
  (scripts: Record<string, Script>, otherwise: Script): Script => (request) => {
    const opening = `${request.system}\n${request.prompt}`;
    const match = Object.entries(scripts).find(([text]) => opening.includes(text));
    return (match?.[1] ?? otherwise)(request);
  };

const NOT_CONTENT = new Set(["type", "role", "id", "call_id", "tool_use_id", "cache_control"]);

/** Every string that a piece of a request carries. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return "";
  return Object.entries(value).filter(([key]) => !NOT_CONTENT.has(key))
    .map(([, part]) => textOf(part)).filter(Boolean).join("\n");
}

/** Splits a history at the model's own entries. */
export function historyOf(entries: Body[], isModel: (entry: Body) => boolean) {
  const own = entries.map(isModel);
  return {
    prompt: textOf(own.includes(true) ? entries.slice(0, own.indexOf(true)) : entries),
    latest: textOf(entries.slice(own.lastIndexOf(true) + 1)),
    turn: own.filter((mine, at) => mine && !own[at - 1]).length,
  };
}

export const uniqueId = (prefix: string): string =>
  `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;

export const event = (type: string, data: object = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
