/** Replays an agent's work on a sample project through the real hooks and the real tools. */
import assert from "node:assert/strict";
import { join } from "pathe";
import { printText } from "../src/cli/print.ts";
import { Agent, type Heard } from "../src/testing/agent.ts";
import { StandIn } from "../src/testing/reviewer.ts";
import { PROJECT, Sandbox } from "../src/testing/sandbox.ts";

const BLUEPRINT = "docs/intent-blueprints/discount-v1.blueprint.md";
const SUM = "items.reduce((sum, it) => sum + it.cents * it.quantity, 0);";
const TEST = `Deno.test("100.00 gets 10% off", () => {
  same(total([{ cents: 5000, quantity: 2 }]), 9000);
});
`;

const ANSWERS = { allow: "no objection", block: "sent back", deny: "denied", ask: "asked" };

const heading = (text: string) => printText(`\n## ${text}`);
const indented = (text: string) => text.trim() && printText(text.trim().replace(/^/gm, "    "));

using box = new Sandbox();
const agent = new Agent(box);

/** Shows what the agent did and what it heard, which must be the verdict that the story needs. */
async function act(what: string, verdict: Heard["verdict"], step: Promise<Heard>) {
  const heard = await step;
  printText(`agent: ${what} -> ${ANSWERS[verdict]}`);
  indented(heard.agent);
  assert.equal(heard.verdict, verdict);
}

async function shell(command: string, status = 0) {
  const { code, output } = await agent.bash(command);
  printText(`agent: $ ${command}`);
  indented(output);
  assert.equal(code, status);
}

printText("The agent and the reviewer are scripted. The hooks, git and Deno's tools are real.");
await box.sh('cp -R "$SAMPLE/." .; git init -q', {
  env: { SAMPLE: join(PROJECT, "fixtures/demo") },
});
await box.expect(0, "arm", "--host", "claude");
await box.commit();
new StandIn(box);
await agent.prompt("Add the discount that the blueprint describes.");
await shell(`dualring start discount --blueprint ${BLUEPRINT}`);

heading("A lint error is caught as it is written");
await act(
  "writes a test",
  "allow",
  agent.write("cart_test.ts", `${box.read("cart_test.ts")}\n${TEST}`),
);
await shell(`dualring blueprint map ${BLUEPRINT} AC-1 '100.00 gets 10% off'`);
const body = `const full: any = ${SUM}\n  return full > 10000 ? Math.round(full * 0.9) : full;`;
await act("edits cart.ts", "block", agent.edit("cart.ts", `return ${SUM}`, body));
await act("drops the `any`", "allow", agent.edit("cart.ts", ": any", ""));

heading("A red test keeps the agent from stopping");
await act('says "done"', "block", agent.stop());

heading("The frozen blueprint cannot be bent to fit the code");
await act("edits the blueprint", "deny", agent.edit(BLUEPRINT, "100.00 or more", "over 100.00"));
await act(
  "fixes the code instead",
  "allow",
  agent.edit("cart.ts", "full > 10000", "full >= 10000"),
);
await shell("dualring check");
await shell("dualring review");

heading("A review holds only for the tree that it saw");
await act(
  "edits once more",
  "allow",
  agent.edit("cart.ts", "export function", "/** In cents. */\nexport function"),
);
await shell("dualring done", 1);

heading("Both rings pass on the same tree");
await shell("dualring review");
await shell("dualring done");
await act('says "done"', "allow", agent.stop());

heading("From the run record");
const { outcome, steps, evidence, top_fingerprints } =
  (await box.expect(0, "loop-state", "run-record")).json;
indented(JSON.stringify({ outcome, steps, top_fingerprints, evidence }, null, 2));
assert.equal(outcome, "converged");
