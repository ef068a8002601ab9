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

const ENDINGS = new Map<unknown, AgentEnding>([
  ["error_max_turns", "turn-cap"],
  ["error_max_budget_usd", "budget-cap"],
  ["error_max_structured_output_retries", "schema-refused"],
  ["error_overwhelmed", "overloaded"],
  ["error_session_expired", "session-lost"],
  ["error_session_not_found", "session-lost"],
]);

const TOKEN_KINDS = [
  "input_tokens",
  "output_tokens",
  "cache_creation_input_tokens",
  "cache_read_input_tokens",
];

/** A provider that asks for a longer wait than this has run out of quota. */
const LONGEST_RETRY_MS = 10_000;

/** An API error arrives with the subtype `success`, so that alone proves nothing. */
function endingOf(result: Fields): AgentEnding {
  const failed = result.is_error === true || result.terminal_reason === "api_error";
  if (result.subtype !== "success") return ENDINGS.get(result.subtype) ?? "api-error";
  if (!failed) return "answered";
  if (result.api_error === "no_credential") return "login";
  return endingOfStatus(amountOf(result.api_error_status));
}

function takeResult(result: Fields, transcript: Transcript): void {
  const usage = fieldsOf(result.usage);
  transcript.tokens += TOKEN_KINDS.reduce((sum, kind) => sum + amountOf(usage[kind]), 0);
  transcript.cost = amountOf(result.total_cost_usd);
  transcript.ending = endingOf(result);
  const answered = transcript.ending === "answered";
  const errors = listOf(result.errors).map(stringOf).join("; ");
  transcript.detail = answered ? "" : errors || stringOf(result.result) || stringOf(result.subtype);
  transcript.structured = answered ? result.structured_output ?? undefined : undefined;
  if (answered) transcript.text = stringOf(result.result) || transcript.text;
}

function takeContent(content: unknown, transcript: Transcript): void {
  for (const block of listOf(content).map(fieldsOf)) {
    if (block.type === "text") transcript.text = stringOf(block.text);
    if (block.type !== "tool_use") continue;
    const { command, file_path, pattern } = fieldsOf(block.input);
    const subject = stringOf(command ?? file_path ?? pattern);
    transcript.activity = oneLine(`${stringOf(block.name)} ${subject}`, 120);
  }
}

/** Reads `claude -p --output-format stream-json`. Of several results, the last one counts. */
export function claudeStream(): StreamReader {
  let messageId: unknown;
  return lineReader((event, transcript) => {
    const message = fieldsOf(event.message ?? fieldsOf(event.event).message);
    const own = !event.parent_tool_use_id && message.model !== "<synthetic>";
    if (own) transcript.model = stringOf(message.model) || transcript.model;
    if (event.type === "result") takeResult(event, transcript);
    else if (event.type === "assistant" && own) {
      if (message.id !== messageId) transcript.turns++;
      messageId = message.id;
      takeContent(message.content, transcript);
    } else if (event.subtype === "init") {
      transcript.ending = undefined;
      transcript.session = stringOf(event.session_id);
      transcript.model = stringOf(event.model);
    } else if (event.subtype === "api_retry" && amountOf(event.retry_delay_ms) > LONGEST_RETRY_MS) {
      const [status, wait] = [amountOf(event.error_status), amountOf(event.retry_delay_ms)];
      transcript.hopeless = true;
      transcript.ending = endingOfStatus(status);
      transcript.detail = `HTTP ${status}, with a wait of ${Math.round(wait / 1000)} s`;
    } else if (event.type === "stream_event") transcript.hopeless = false;
  });
}
