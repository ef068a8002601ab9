import { HOOK_ADAPTERS } from "../../hosts/hook-adapters.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { adapterFor, answerHook } from "../hook.ts";

const HOSTS = Object.keys(HOOK_ADAPTERS).join(", ");

export default command({
  summary: "Answer a host's hook; the event is the JSON on stdin",
  details: `Hosts: ${HOSTS}. It exits 0 and answers in the host's own JSON.`,
  example: "dualring hook claude < payload.json",
  operands: ["<host>"],
  async run([host]) {
    const adapter = adapterFor(host);
    if (!adapter) {
      throw badInput(`hook: no host is called ${JSON.stringify(host)}`, `use one of ${HOSTS}`);
    }
    await answerHook(adapter);
    return undefined;
  },
});
