import assert from "node:assert/strict";
import { Agent } from "../testing/agent.ts";
import { blueprint, BLUEPRINT_FILE, changedTask } from "../testing/reviewed.ts";
import { type Answer, answerTo, blocker } from "../testing/reviewer.ts";
import type { Sandbox } from "../testing/sandbox.ts";
import { REVIEWER_ROLE } from "./role.ts";

/** Has `review` write its packets, and gives the message that answers each. */
async function dispatch(box: Sandbox, answer: Answer = {}): Promise<string[]> {
  const { packets } = (await box.expect(1, "review", "--via", "subagent", "--json")).json;
  return packets.map((file: string) =>
    `My review:\n${JSON.stringify(answerTo(box.read(file), answer))}`
  );
}

const ends = (box: Sandbox, message: string, agent_type = REVIEWER_ROLE) =>
  new Agent(box).hook("SubagentStop", {
    agent_id: "a",
    agent_type,
    last_assistant_message: message,
  });

Deno.test("only the reviewer role's whole answer to the waiting packet is recorded", async () => {
  using box = await changedTask({ [BLUEPRINT_FILE]: blueprint() }, {});
  const [early] = await dispatch(box);
  box.write({ "a.txt": "three\n" });
  const [[whole], [partial]] = [await dispatch(box), await dispatch(box, { criteria: [] })];
  assert.ok((await ends(box, whole, "general-purpose")).silent);
  assert.match((await ends(box, early)).agent, /ticket/);
  assert.match((await ends(box, partial)).agent, /without a word on UC-1, AC-1/);
  await box.expect(1, "done");

  assert.match((await ends(box, whole)).person, /review said pass/);
  await box.expect(0, "done");
  assert.equal(
    (await box.expect(0, "loop-state", "run-record")).json.outer_verdicts[0].source.kind,
    "subagent",
  );
});

Deno.test("every part needs its subagent, and a second try cannot undo a rejection", async () => {
  using box = await changedTask({}, { partSize: 2000 });
  box.write({ "b.txt": "row\n".repeat(380) });
  const passes = await dispatch(box);
  const [rejection] = await dispatch(box, { findings: [blocker("Wrong")] });
  assert.equal(passes.length, 2);
  assert.ok((await ends(box, rejection)).silent);
  await ends(box, passes[0]);
  assert.match((await ends(box, passes[1])).person, /review said rewrite[^]*Wrong/);
});
