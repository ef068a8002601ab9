const [name, host, ...rest] = Deno.args;

// A hook skips the command line parser, which would take a third of its time.
if (name === "hook" && rest.length === 0) {
  const { adapterFor, answerHook } = await import("./cli/hook.ts");
  const adapter = adapterFor(host);
  if (adapter) {
    await answerHook(adapter);
    Deno.exit(0);
  }
}
const { runCommand } = await import("./cli/run.ts");
Deno.exit(await runCommand(Deno.args));
