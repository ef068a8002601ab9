import assert from "node:assert/strict";
import { Sandbox } from "../sandbox.ts";
import { runHost, useHosts } from "./hosts.ts";
import { turns } from "./script.ts";
import { ScriptedModel } from "./server.ts";

for (const host of ["claude", "codex", "gemini"] as const) {
  Deno.test(`a scripted model makes the real ${host} write a file and run a command`, async () => {
    using box = await Sandbox.repo();
    await using model = new ScriptedModel(
      turns({ write: box.path("a.txt"), content: "one\ntwo\n" }, { shell: "tr a-z A-Z < a.txt" }),
    );
    await useHosts(box, model, host);
    const ran = await runHost(box, host, "make a file");
    assert.equal(ran.code, 0, ran.output);
    assert.equal(box.read("a.txt"), "one\ntwo\n");
    assert.deepEqual(model.requests.map((request) => request.turn), [0, 1, 2]);
    assert.match(model.requests[0].prompt, /make a file/);
    assert.match(model.requests[2].latest, /ONE\s+TWO/);
  });
}
