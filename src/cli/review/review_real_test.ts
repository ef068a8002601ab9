import assert from "node:assert/strict";
import { useHosts } from "../../testing/models/hosts.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { blueprint, BLUEPRINT_FILE, changedTask } from "../../testing/reviewed.ts";
import { blocker, plainest, reviews } from "../../testing/reviewer.ts";

for (const host of ["claude", "codex"] as const) {
  Deno.test(`${host}: an answer that fits the schema is whole, for code and for a document`, async () => {
    using box = await changedTask({ [BLUEPRINT_FILE]: blueprint() });
    await using model = new ScriptedModel(reviews({ findings: [blocker("Wrong word")] }));
    await useHosts(box, model, host);
    await box.expect(1, "review", "--via", host);
    box.write({ "a.txt": "2\n" });
    model.script = ({ schema }) => ({ answer: plainest(schema) });
    const { json } = await box.expect(1, "review", "--via", host, "--json");
    // One ruling is on the open blocker, and one on the criterion that has no test.
    assert.deepEqual(json.rulings.map(({ acceptable }) => acceptable), [false, false]);
    assert.deepEqual(Object.keys(plainest(model.requests[1].schema).criteria), ["UC-1", "AC-1"]);
    assert.equal(model.requests.length, 2);
    await box.expect(0, "doc-review", "a.txt", "--via", host, "--profile", host);
  });
}
