import assert from "node:assert/strict";
import { useHosts } from "../../testing/models/hosts.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { Sandbox } from "../../testing/sandbox.ts";

Deno.test("the real claude and codex review a document, which converges when both are quiet", async () => {
  using box = await Sandbox.repo({ "plan.md": "Ship it.\n" });
  await using model = new ScriptedModel(() => ({
    answer: { core_claims: [], core_claims_covered: [1], findings: [] },
  }));
  await useHosts(box, model, "claude", "codex");
  const flags = ["--profile", "codex", "--claim", "It can ship", "--tier", "short", "--json"];
  const { json } = await box.expect(0, "doc-review", "plan.md", ...flags);
  assert.deepEqual([json.substantive_converged, json.coverage], [true, []]);
  assert.deepEqual(model.requests.map(({ host }) => host).sort(), [
    "claude",
    "claude",
    "codex",
    "codex",
  ]);
  const { schema } = model.requests.find(({ host }) => host === "codex");
  assert.deepEqual([schema.required, schema.additionalProperties], [
    Object.keys(schema.properties),
    false,
  ]);
});
