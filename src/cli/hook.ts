import { armedAround } from "../hooks/armed.ts";
import { block, type Decision, type HookEvent } from "../hooks/event.ts";
import { askedMark } from "../hooks/guard-shell.ts";
import { handle } from "../hooks/handle.ts";
import type { Payload } from "../hosts/hook-adapter.ts";
import {
  callerOf,
  HOOK_ADAPTERS,
  type HookSource,
  type HostName,
  isHookSource,
} from "../hosts/hook-adapters.ts";
import { messageOf } from "../system/errors.ts";
import { remove, writeAll } from "../system/files.ts";
import { NESTED } from "../system/self.ts";

const MAX_PAYLOAD_BYTES = 128 * 2 ** 20;

/** Reads stdin without web streams, which take longer to load than a hook may take in all. */
function readPayload(): Payload {
  const buffer = new Uint8Array(2 ** 16);
  const decoder = new TextDecoder();
  let text = "";
  for (let total = 0, count; (count = Deno.stdin.readSync(buffer)) !== null;) {
    if ((total += count) > MAX_PAYLOAD_BYTES) throw new Error("it is over 128 MB");
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
  }
  const payload = JSON.parse(text);
  if (typeof payload === "object" && payload !== null) return payload;
  throw new Error("it is not a JSON object");
}

export const adapterFor = (name = ""): HookSource | undefined =>
  isHookSource(name) ? name : undefined;

/** A host's own hooks around a tool call, the frequent ones, skip all bookkeeping. */
async function isToAct(source: HookSource, host: HostName, event: HookEvent): Promise<boolean> {
  if (source === host && "call" in event) return true;
  if (Deno.env.get(NESTED)) return false;
  const { takesPart } = await import("../hosts/sessions.ts");
  // Acting twice is a nuisance, and not acting would let work through unchecked.
  return await takesPart(source, host, event).catch(() => true);
}

/** Where nobody can be asked the answer is no, and nothing may remain that looks like consent. */
function withoutAsking({ agent = "" }: Decision, { cwd }: HookEvent): Decision {
  const repo = armedAround(cwd);
  if (repo) remove(askedMark(repo));
  const reason = agent.replace(/^dualring: /, "");
  return block(`${reason} This host cannot ask them, so they run it in a terminal of their own.`);
}

/** Answers one hook. It never fails: a failed hook means something different to every host. */
export async function answerHook(source: HookSource): Promise<void> {
  let payload: Payload = {};
  let host = callerOf(source, payload);
  let event: HookEvent | undefined;
  let decision: Decision = {};
  try {
    payload = readPayload();
    host = callerOf(source, payload);
    event = HOOK_ADAPTERS[host].read(payload);
  } catch (error) {
    const cause = messageOf(error);
    const person = `dualring: cannot read the hook's payload: ${cause}. Run \`dualring doctor\`.`;
    writeAll(Deno.stderr, `${person}\n`);
    decision = { person };
  }
  const adapter = HOOK_ADAPTERS[host];
  if (event && await isToAct(source, host, event)) {
    decision = await handle(event);
    if (decision.verdict === "ask" && !adapter.asks) decision = withoutAsking(decision, event);
  }
  const reply = adapter.reply(decision, event, payload);
  if (reply !== undefined) writeAll(Deno.stdout, `${JSON.stringify(reply)}\n`);
}
