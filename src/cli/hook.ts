import type { Decision, HookEvent } from "../hooks/event.ts";
import { handle } from "../hooks/handle.ts";
import type { HookAdapter, Payload } from "../hosts/hook-adapter.ts";
import { HOOK_ADAPTERS } from "../hosts/hook-adapters.ts";
import { messageOf } from "../system/errors.ts";
import { writeAll } from "../system/files.ts";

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

export const adapterFor = (host = ""): HookAdapter | undefined =>
  Object.hasOwn(HOOK_ADAPTERS, host) ? HOOK_ADAPTERS[host] : undefined;

/** Answers one hook. It never fails: a failed hook means something different to every host. */
export async function answerHook(adapter: HookAdapter): Promise<void> {
  let payload: Payload = {};
  let event: HookEvent | undefined;
  let decision: Decision = {};
  try {
    payload = readPayload();
    event = adapter.read(payload);
  } catch (error) {
    const person = `dualring: cannot read the hook's payload: ${
      messageOf(error)
    }. Run \`dualring doctor\`.`;
    writeAll(Deno.stderr, `${person}\n`);
    decision = { person };
  }
  if (event) decision = await handle(event);
  const reply = adapter.reply(decision, event, payload);
  if (reply !== undefined) writeAll(Deno.stdout, `${JSON.stringify(reply)}\n`);
}
