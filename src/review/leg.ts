import type * as z from "zod";
import type { AgentEnding, AgentRun, AgentRunner, Pulse } from "../system/agent.ts";
import { oneLine } from "../system/text.ts";
import { findAnswer, readAnswer, type Reading, wireSchema } from "./answers.ts";
import type { Progress } from "./progress.ts";
import type { Seat } from "./seats.ts";

/** What the legs of one review share. */
export interface Session {
  runner: AgentRunner;
  /** The copy of the tree that reviewers read. */
  cwd: string;
  progress: Progress;
  heartbeatSeconds: number;
  /** Every leg so far. */
  legs: Leg[];
}

export interface Ask<T> {
  round: number;
  prompt: string;
  schema: z.ZodType<T>;
  /** What the reviewer is asked to fill, where that is narrower than what is read. */
  form?: z.ZodType;
  /** What an otherwise valid answer leaves out. */
  lacks?(answer: T): string | undefined;
}

/** One reviewer's answer to one prompt, or why there is none. */
export interface Leg<T = unknown> {
  seat: Seat;
  /** `degraded` is a limit or an outage that may pass. `malformed` is anything else. */
  outcome: "answered" | "degraded" | "malformed";
  answer?: T;
  /** A short, stable name for the failure. */
  cause: string;
  detail: string;
  /** The last run. Its time, bytes and spend include an earlier try's. */
  run: AgentRun;
  retried: boolean;
}

const RECOVERABLE: Partial<Record<AgentEnding, string>> = {
  "turn-cap": "error_max_turns",
  "budget-cap": "error_max_budget_usd",
  "overloaded": "error_overwhelmed",
  "quota": "error_rate_limit",
  "session-lost": "error_session_expired",
};

const MALFORMED: Partial<Record<AgentEnding, string>> = {
  "timed-out": "subprocess-timeout",
  "byte-cap": "stream-bytes-cap",
  "no-result": "stream-no-result",
  "not-started": "subprocess-not-started",
};

const heartbeatOf = (seat: Seat, pulse: Pulse) => ({
  type: "hetero-heartbeat" as const,
  provider: seat.role === "primary" ? "primary" : seat.name,
  elapsed_s: pulse.seconds,
  stream_bytes: pulse.bytes,
  events: pulse.events,
  assistant_events: pulse.turns,
  model: pulse.model,
  idle_s: pulse.idleSeconds,
});

function readRun<T>(run: AgentRun, { schema, prompt, lacks }: Ask<T>): Reading<T> {
  const { ending, detail, structured, text } = run;
  if (ending !== "answered") {
    return { cause: RECOVERABLE[ending] ?? MALFORMED[ending] ?? `cc-error:${ending}`, detail };
  }
  const reading = structured === undefined
    ? findAnswer(schema, text, prompt)
    : readAnswer(schema, structured);
  const gap = "answer" in reading && lacks?.(reading.answer);
  return gap ? { cause: "incomplete", detail: gap } : reading;
}

/** How to answer where the host does not enforce the schema. */
export const answerInText = (schema: z.ZodType): string =>
  "Your last message must be one JSON object and nothing else. Its schema:\n" +
  JSON.stringify(wireSchema(schema));

async function attempts<T>(session: Session, seat: Seat, ask: Ask<T>) {
  const { host, model, route, limits } = seat;
  const heartbeat = {
    seconds: session.heartbeatSeconds,
    beat: (pulse: Pulse) => session.progress.emit(heartbeatOf(seat, pulse)),
  };
  const request = { host, model, route, limits, heartbeat, cwd: session.cwd };
  const form = ask.form ?? ask.schema;
  const first = await session.runner({ ...request, prompt: ask.prompt, schema: wireSchema(form) });
  const reading = readRun(first, ask);
  if ("answer" in reading || !["answered", "schema-refused"].includes(first.ending)) {
    return { run: first, reading, retried: false };
  }
  const reminder = reading.cause === "incomplete"
    ? `An earlier try failed: ${reading.detail}. `
    : "";
  const prompt = `${ask.prompt}\n\n${reminder}${answerInText(form)}\n`;
  const run = await session.runner({ ...request, prompt });
  for (const sum of ["seconds", "bytes", "turns", "tokens", "cost"] as const) {
    run[sum] += first[sum];
  }
  const again = readRun(run, ask);
  if ("cause" in again && again.detail !== reading.detail) {
    again.detail = `${oneLine(reading.detail, 160)}; asked again: ${again.detail}`;
  }
  return { run, reading: again, retried: true };
}

/** Asks one reviewer. If no usable answer comes in the schema, it asks once more without it. */
export async function askLeg<T extends { findings: unknown[] }>(
  session: Session,
  seat: Seat,
  ask: Ask<T>,
): Promise<Leg<T>> {
  const { emit } = session.progress;
  const [round, provider, primary] = [ask.round, seat.name, seat.role === "primary"];
  emit(
    primary ? { type: "same-family-spawn", round } : { type: "hetero-leg-start", round, provider },
  );
  const { reading, run, retried } = await attempts(session, seat, ask);
  const failure = RECOVERABLE[run.ending] ? "degraded" : "malformed";
  const leg: Leg<T> = "answer" in reading
    ? { seat, run, retried, outcome: "answered", cause: "", detail: "", ...reading }
    : { seat, run, retried, outcome: failure, ...reading, detail: oneLine(reading.detail, 400) };
  const findings = leg.answer?.findings.length ?? 0;
  emit(
    primary && leg.answer ? { type: "same-family-complete", round, findings } : {
      type: "hetero-leg-end",
      round,
      provider: primary ? "primary" : provider,
      outcome: leg.outcome,
      model: run.model,
      findings,
      degraded: leg.outcome === "degraded",
      elapsed_s: Math.round(run.seconds * 10) / 10,
    },
  );
  session.legs.push(leg);
  return leg;
}
