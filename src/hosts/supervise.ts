import type { AgentRequest, AgentRun, Pulse, StreamReader, Transcript } from "../system/agent.ts";
import { describeEnding, run, type RunOptions, type RunResult } from "../system/process.ts";
import { NESTED } from "../system/self.ts";
import { plural } from "../system/text.ts";

/** How to start one host as a read-only agent and read what it prints. */
export interface Launch {
  argv: string[];
  env: NonNullable<RunOptions["env"]>;
  reader: StreamReader;
}

/** What any program needs to start and reach the network. Nothing here is a model credential. */
const HARMLESS =
  /^(PATH|PATHEXT|HOME|USER|LOGNAME|SHELL|TERM|TZ|LANG|LC_\w+|TMPDIR|TE?MP|SYSTEMROOT|COMSPEC|USERPROFILE|(LOCAL)?APPDATA|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|LD_LIBRARY_PATH|XDG_\w+|(VOLTA|ASDF|NVM|MISE)_\w*(HOME|DIR))$/i;

/** Environment changes that leave a child none of the user's credentials or routing. */
export const withoutCredentials = (): Record<string, undefined> =>
  Object.fromEntries(
    Object.keys(Deno.env.toObject()).filter((name) => !HARMLESS.test(name))
      .map((name) => [name, undefined]),
  );

const STDERR_KEPT = 4000;

function endingOf(
  result: RunResult,
  seen: Transcript,
  { host, limits }: AgentRequest,
): Pick<AgentRun, "ending" | "detail"> {
  const { ending, detail } = seen;
  if (result.ended === "timed-out") {
    return { ending: "timed-out", detail: `no answer after ${limits.seconds} s` };
  }
  if (result.ended === "too-large") {
    return { ending: "byte-cap", detail: `more than ${plural(limits.bytes, "byte")} of output` };
  }
  if (result.ended === "not-started") return { ending: "not-started", detail: result.stderr };
  if (ending && (ending !== "answered" || result.code === 0)) return { ending, detail };
  if (result.ended === "cancelled") return { ending: "cancelled", detail: "cancelled" };
  return { ending: "no-result", detail: `${host} ${describeEnding(result)}` };
}

/** A shorter one is a placeholder for a gateway that checks none, and may be part of any word. */
const SHORTEST_TOKEN = 8;

/** The route's token, and those of the user's own login that the environment holds. */
function tokensOf({ route }: AgentRequest): string[] {
  const own = Object.entries(Deno.env.toObject())
    .flatMap(([name, value]) => /_(KEY|TOKEN)$/.test(name) ? [value] : []);
  return [route?.token ?? "", ...own].filter(({ length }) => length >= SHORTEST_TOKEN)
    .sort((a, b) => b.length - a.length);
}

/** A provider may echo a token in an error, and a model may quote it. */
function redacted<T>(said: T, tokens: readonly string[]): T {
  const hide = (_key: string, value: unknown) =>
    typeof value === "string"
      ? tokens.reduce((text, token) => text.replaceAll(token, "[token]"), value)
      : value;
  return JSON.parse(JSON.stringify(said, hide));
}

/** Runs an agent within its limits. At a limit its whole process tree is killed. */
export async function supervise(
  { argv, env, reader }: Launch,
  request: AgentRequest,
): Promise<AgentRun> {
  const { limits, heartbeat, signal } = request;
  const seen = reader.transcript;
  const began = performance.now();
  let [heard, bytes, stderr] = [began, 0, ""];
  const since = (then: number) => Math.round((performance.now() - then) / 100) / 10;
  const pulse = (): Pulse => ({
    model: seen.model || (request.model ?? ""),
    events: seen.events,
    turns: seen.turns,
    bytes,
    seconds: since(began),
    idleSeconds: since(heard),
  });

  const stop = new AbortController();
  const timer = heartbeat && setInterval(() => heartbeat.beat(pulse()), heartbeat.seconds * 1000);
  const result = await run(argv, {
    cwd: request.cwd,
    env: { ...env, [NESTED]: "1" },
    stdin: request.prompt,
    timeoutMs: limits.seconds * 1000,
    maxBytes: limits.bytes || Infinity,
    signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
    onStderr: (text) => void (stderr = (stderr + text).slice(-STDERR_KEPT)),
    onStdout(text) {
      if (stop.signal.aborted) return;
      heard = performance.now();
      bytes += text.length;
      reader.feed(text);
      if (limits.turns && seen.turns > limits.turns && !seen.ending) {
        seen.ending = "turn-cap";
        seen.detail = `no answer after ${plural(limits.turns, "turn")}`;
        stop.abort();
      } else if (seen.hopeless) stop.abort();
    },
  }).finally(() => clearInterval(timer));
  if (!stop.signal.aborted) reader.end();
  const tokens = tokensOf(request);
  // Hidden before it is shortened, or a cut could leave a part of the token behind.
  stderr = redacted(result.stderr || stderr, tokens);
  const ending = endingOf({ ...result, stderr }, seen, request);
  return { ...redacted({ ...seen, ...pulse(), ...ending, stderr }, tokens), ending: ending.ending };
}
