/** One file that a tool call writes. */
export interface Edit {
  /** Absolute, with symlinks not yet resolved. */
  path: string;
  /** Its text afterwards, given its text now: null if it goes away, undefined if unknown. */
  after(before: string | undefined): string | null | undefined;
}

export type ToolCall = { kind: "edit"; edits: Edit[] } | { kind: "shell"; command: string };

export interface Origin {
  session: string;
  /** The subagent's id, if a subagent acts. */
  agent?: string | undefined;
  /** Absolute. */
  cwd: string;
}

export type Moment =
  /** `fresh` is false on resuming and after a compaction, which may come in mid-turn. */
  | { moment: "session"; fresh: boolean }
  | { moment: "session-end" }
  /** A person's prompt. Adapters drop the ones that the host makes up. */
  | { moment: "prompt" }
  | { moment: "before"; call: ToolCall }
  /** Also after a call that failed. */
  | { moment: "after"; call: ToolCall }
  /** The host is about to take over a settings file that changed. */
  | { moment: "settings"; path: string }
  /** `again`: it was already sent back to work once. */
  | { moment: "subagent-end"; agentType: string; message: string; again: boolean }
  | { moment: "stop"; helpersRunning: boolean };

/** What happened in a host, in no host's terms. */
export type HookEvent = Origin & Moment;

export type EventAt<Name extends Moment["moment"]> = Extract<HookEvent, { moment: Name }>;

/** What dualring wants to happen. An empty one lets everything go on, silently. */
export interface Decision {
  /** `block` denies a call before it, objects after it, and sends the agent back at a stop. */
  verdict?: "block" | "ask";
  /** For the agent: the reason for the verdict, or without one, context. */
  agent?: string | undefined;
  /** For the person. */
  person?: string | undefined;
}

export const block = (reason: string): Decision => ({
  verdict: "block",
  agent: `dualring: ${reason}`,
});

export const tell = (news: string): Decision => ({ person: `dualring: ${news}` });

/** An edit that replaces a text, as the hosts' edit tools do. */
export const replacing = (path: string, old: string, text: string, everywhere: boolean): Edit => ({
  path,
  after(before) {
    if (old === "") return text;
    // The hosts match a file with CRLF line ends against text that has none.
    const lf = (value: string) => value.replaceAll("\r\n", "\n");
    const parts = lf(before ?? "").split(lf(old));
    return parts.length === 2 || (everywhere && parts.length > 1)
      ? parts.join(lf(text))
      : undefined;
  },
});
