import type { AgentEnding, StreamReader, Transcript } from "../../system/agent.ts";
import { oneLine } from "../../system/text.ts";
import {
  amountOf,
  endingOfStatus,
  type Fields,
  fieldsOf,
  lineReader,
  listOf,
  stringOf,
} from "../stream.ts";

/** Codex reports a failure as a sentence, with no status field. */
const PHRASES: [RegExp, AgentEnding][] = [
  [/invalid.{0,10}schema|json_schema|text\.format|response_format/i, "schema-refused"],
  [/^budget reached/i, "budget-cap"],
  [/usage limit|quota|rate limit/i, "quota"],
  [/missing environment variable|not logged in|(log|sign) in again|unauthorized/i, "login"],
  [/high demand|overloaded|at capacity/i, "overloaded"],
];

function endingOf(message: string): AgentEnding {
  const status = Number(/status:? (\d{3})\b/.exec(message)?.[1] ?? 400);
  if (status !== 400) return endingOfStatus(status);
  return PHRASES.find(([phrase]) => phrase.test(message))?.[1] ?? "api-error";
}

/** Retries in a row after which the provider counts as down. */
const MOST_RETRIES = 2;

function takeItem(item: Fields, transcript: Transcript): void {
  if (item.type === "error" || item.type === "reasoning") return;
  transcript.turns++;
  if (item.type === "agent_message") transcript.text = stringOf(item.text);
}

function describeItem(item: Fields): string {
  const paths = listOf(item.changes).map((change) => stringOf(fieldsOf(change).path));
  return oneLine(stringOf(item.command) || `${stringOf(item.type)} ${paths.join(" ")}`, 120);
}

/** Reads `codex exec --json`. It names no model and no cost; a message or tool call is a turn. */
export function codexStream(): StreamReader {
  let retries = 0;
  return lineReader((event, transcript) => {
    const fail = (message: string) => {
      transcript.ending = endingOf(message);
      transcript.detail = message;
    };
    if (event.type === "error") {
      const message = stringOf(event.message);
      // After a 429 it sleeps for as long as the provider asks, and does not say how long.
      transcript.hopeless = ++retries >= MOST_RETRIES || endingOf(message) === "quota";
      if (transcript.hopeless) fail(message);
      return;
    }
    if (transcript.hopeless) Object.assign(transcript, { ending: undefined, detail: "" });
    transcript.hopeless = false;
    retries = 0;
    if (event.type === "thread.started") transcript.session = stringOf(event.thread_id);
    else if (event.type === "item.started") {
      transcript.activity = describeItem(fieldsOf(event.item));
    } else if (event.type === "item.completed") takeItem(fieldsOf(event.item), transcript);
    else if (event.type === "turn.failed") fail(stringOf(fieldsOf(event.error).message));
    else if (event.type === "turn.completed") {
      const usage = fieldsOf(event.usage);
      transcript.tokens += amountOf(usage.input_tokens) + amountOf(usage.output_tokens);
      transcript.ending = "answered";
    }
  });
}
