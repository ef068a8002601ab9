import assert from "node:assert/strict";
import { join } from "pathe";
import { remove } from "../system/files.ts";
import { sample } from "./sample.ts";
import { StandIn } from "./reviewer.ts";

/** Takes a task from `arm` to `done` with an installed command, and no Deno on PATH. */
export async function runMainJob(command: string): Promise<void> {
  using box = await sample();
  for (const name of ["deno", "dualring"]) remove(join(box.bin, name));
  Deno.symlinkSync(command, join(box.bin, "dualring"));
  box.env.DENO_DIR = join(box.folder, "deno");
  new StandIn(box);
  await box.sh("! command -v deno; dualring arm --host claude; dualring start t --goal 'Say two'");
  const hook = (hook_event_name: string, fields: object = {}) =>
    box.sh("dualring hook claude", {
      stdin: JSON.stringify({ session_id: "s", cwd: box.root, hook_event_name, ...fields }),
    });
  const write = (file: string) => ({
    tool_name: "Write",
    tool_input: { file_path: box.path(file) },
  });
  await hook("UserPromptSubmit");
  assert.match(await hook("PreToolUse", write("dualring.jsonc")), /"deny"/);
  box.write({ "a.txt": "BAD\n" });
  assert.match(await hook("PostToolUse", write("a.txt")), /BAD is not allowed/);
  assert.match(await hook("Stop"), /"block"/);
  box.write({ "a.txt": "two\n" });
  assert.match(await box.sh("dualring check; dualring review; dualring done"), /t converged/);
  assert.equal(await hook("Stop"), "");
  assert.match(await box.sh("dualring blueprint new x"), /blueprint/);
}
