import assert from "node:assert/strict";
import { join } from "pathe";
import { useHosts } from "../src/testing/models/hosts.ts";
import { byPrompt, turns } from "../src/testing/models/script.ts";
import { ScriptedModel } from "../src/testing/models/server.ts";
import { PROJECT, Sandbox } from "../src/testing/sandbox.ts";

const CASES = [
  ["please-take-it", "trigger"],
  ["/dualring-research typed", "trigger"],
  ["please-leave-it", "no-trigger"],
  ["please-leave-it", "trigger"],
  ["please-fail", "no-trigger"],
];

Deno.test("the runner sees what the real claude does with a scripted model's choices", async () => {
  using box = new Sandbox();
  await using model = new ScriptedModel(byPrompt({
    "please-take-it": turns({ tool: "Skill", input: { skill: "dualring-research" } }),
    "please-fail": () => ({ status: 400, message: "no credit" }),
  }, turns()));
  await useHosts(box, model, "claude");
  box.write({
    "cases.md": CASES.map(([prompt, expect]) =>
      `- PROMPT: ${prompt}\n  SKILL: dualring-research\n  EXPECT: ${expect}\n`
    ).join(""),
  });
  const script = join(PROJECT, "scripts/trigger-eval.ts");
  const evaluate = async (...args) => {
    const argv = ["deno", "run", "-RWE", "--allow-run", script, "--fixture", "cases.md", ...args];
    const { code, stdout, stderr } = await box.call(argv, { env: { DENO_DIR: await denoDir() } });
    const rows = stdout.trimEnd().split("\n").slice(1);
    return { code, stderr, rows: rows.map((row) => row.split("\t").slice(0, 5).join(" ")) };
  };

  const met = await evaluate("--limit", "3");
  assert.deepEqual([met.code, ...met.rows], [
    0,
    "1 dualring-research trigger trigger PASS",
    "2 dualring-research trigger trigger PASS",
    "3 dualring-research no-trigger no-trigger PASS",
  ], met.stderr);
  const taken = model.requests.find(({ prompt, turn }) => prompt.includes("take-it") && turn === 1);
  assert.match(taken.latest, /Gathering is parallel/, "the host loaded the skill's text");
  assert.deepEqual(taken.tools.filter((tool) => /Bash|Edit|Write|Agent|Skill/.test(tool)), [
    "Skill",
  ]);

  const missed = await evaluate("--start", "4");
  assert.deepEqual([missed.code, ...missed.rows.slice(0, 2)], [
    1,
    "4 dualring-research trigger no-trigger MISS",
    "5 dualring-research no-trigger error MISS",
  ]);
  assert.match(missed.rows[2], /^NOT_VIABLE:/);
  assert.match(missed.stderr, /case 5: .*no credit/);
});

/** The script imports this project's packages, which are in the cache of whoever runs the tests. */
async function denoDir() {
  const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).denoDir;
}
