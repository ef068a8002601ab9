import assert from "node:assert/strict";
import { Sandbox } from "../testing/sandbox.ts";

const configFor = (command) => ({
  "dualring.jsonc": JSON.stringify({ gates: { custom: [{ name: "g", command }] } }),
});

Deno.test("a new file that a gate's command names is not taken for part of the base", async () => {
  for (const command of ["! test -e src/d", "! grep -s TODO src/d", "sh src/d"]) {
    using box = await Sandbox.repo({ "src/keep": "", ...configFor(command) });
    box.write({ "src/d": "exit 1 # TODO\n" });
    await box.expect(1, "check");
  }
});

Deno.test("a new gate with a new script is not blamed for old faults", async () => {
  using box = await Sandbox.repo({ "a.txt": "TODO\n" });
  box.write({ "todo.sh": "! grep -Hn TODO *.txt\n", ...configFor("sh -e todo.sh") });
  assert.match((await box.expect(0, "check")).stdout, /Already so at the base/);
});
