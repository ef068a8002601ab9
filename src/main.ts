const { runCommand } = await import("./cli/run.ts");
Deno.exit(await runCommand(Deno.args));
