import { adapterFor, answerHook } from "./cli/hook.ts";

async function main(args: readonly string[]): Promise<number> {
  // A hook skips the command line parser, which would take a third of its time.
  const adapter = args[0] === "hook" && args.length === 2 ? adapterFor(args[1]) : undefined;
  if (!adapter) return await (await import("./cli/run.ts")).runCommand(args);
  await answerHook(adapter);
  return 0;
}

// Looking for a file that is not there throws, and nobody sees the stack that each error records.
if (!Deno.env.get("DUALRING_DEBUG")) Error.stackTraceLimit = 0;

// No top-level await: what loads on demand imports this file, and would wait for it for ever.
main(Deno.args).then(Deno.exit);
