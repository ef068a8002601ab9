import assert from "node:assert/strict";
import { useHosts } from "../../testing/models/hosts.ts";
import { byPrompt, inOrder, type Script } from "../../testing/models/script.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { addRoute, changedTask } from "../../testing/reviewed.ts";
import { blocker, CHALLENGER, PRIMARY, reviews } from "../../testing/reviewer.ts";
import { statusOf } from "../../testing/sample.ts";

const finds = (...details: string[]): Script => () => ({
  answer: { findings: details.map((detail) => blocker(detail)) },
});

/** Repeats the dismissed finding in other words, by its id. */
const insists: Script = ({ prompt }) => {
  const id = /dismissed\n\[(\w+)\]/.exec(prompt)?.[1];
  return { answer: { findings: [{ ...blocker("It is still there"), id }] } };
};

const ENDINGS = {
  "converged": { challenges: [finds("A"), finds()], verdict: "pass", order: "PCPC" },
  "no-movement": {
    challenges: [finds("A"), insists],
    verdict: "adversarial-stalemate",
    order: "PCPCP",
  },
  "cap": {
    challenges: [finds("A"), finds("B"), finds("C")],
    verdict: "adversarial-stalemate",
    order: "PCPCPCP",
  },
};

for (const [primary, other] of [["claude", "codex"], ["codex", "claude"]] as const) {
  for (const [ending, { challenges, verdict, order }] of Object.entries(ENDINGS)) {
    Deno.test(`${primary} against ${other}: a debate ends as ${ending}`, async () => {
      using box = await changedTask();
      await using model = new ScriptedModel(
        byPrompt({ [CHALLENGER]: inOrder(...challenges) }, reviews()),
      );
      await useHosts(box, model, primary, other);
      addRoute(box, "other", model.url, other);
      const flags = ["--via", primary, "--hetero", "other", "--rounds", "3", "--json"];
      const { json } = await box.expect(verdict === "pass" ? 0 : 1, "review", ...flags);
      assert.deepEqual([json.verdict, json.debate.ending], [verdict, ending]);
      assert.deepEqual([json.source.kind, json.source.challengers], ["debate", ["other"]]);
      const spoke = model.requests.map(({ prompt }) => prompt.includes(PRIMARY) ? "P" : "C");
      assert.equal(spoke.join(""), order);
      assert.equal(json.findings.length, verdict === "pass" ? 0 : 1);
      assert.equal((await statusOf(box)).status === "suspended", verdict !== "pass");
      await box.expect(verdict === "pass" ? 0 : 1, "done");
    });
  }
}
