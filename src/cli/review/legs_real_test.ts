import assert from "node:assert/strict";
import { useHosts } from "../../testing/models/hosts.ts";
import { type Reply, type Script, turns } from "../../testing/models/script.ts";
import { ScriptedModel } from "../../testing/models/server.ts";
import { addRoute } from "../../testing/reviewed.ts";
import { blocker, reviews } from "../../testing/reviewer.ts";
import { Sandbox } from "../../testing/sandbox.ts";

type Host = "claude" | "codex";

/** One different-family leg through a real host, on a route to a scripted model. */
async function leg(host: Host, script: Script | Reply, ...flags: string[]) {
  using box = await Sandbox.repo({ "a.txt": "one\n" });
  await using model = new ScriptedModel(typeof script === "function" ? script : () => script);
  await useHosts(box, model, host);
  addRoute(box, "other", model.url, host);
  box.env.HETERO_HEARTBEAT = "0.3";
  box.write({ "a.txt": "two\n" });
  const { code, json, stderr } = await box.dualring(
    ...["hetero-review", "--profile", "other", "--json", ...flags],
  );
  assert.ok(json.provider_runs, stderr);
  return { code, stderr, requests: model.requests, ...json, run: json.provider_runs[0] };
}

function assertNoAnswer(result: Awaited<ReturnType<typeof leg>>, fingerprint: string): void {
  assert.deepEqual(
    [result.code, result.verdict, result.findings, result.run.fingerprint],
    [3, "could-not-run", [], `other:${fingerprint}`],
    result.coverage.join("\n"),
  );
  assert.equal(result.degraded, fingerprint.includes("degraded"));
}

const READ = {
  claude: { tool: "Read", input: { file_path: "a.txt" } },
  codex: { shell: "cat a.txt" },
};

for (const host of ["claude", "codex"] as const) {
  Deno.test(`${host}: a leg reads the tree, cannot write to it, and passes`, async () => {
    const write = { shell: "echo edited > a.txt" };
    const { code, verdict, requests } = await leg(host, turns(write, READ[host], reviews()));
    assert.deepEqual([code, verdict], [0, "pass"]);
    assert.match(requests[2].latest, /two/);
    assert.ok(requests[0].schema);
  });

  Deno.test(`${host}: findings come back with their place and provider`, async () => {
    const result = await leg(host, reviews({ findings: [blocker("Wrong word")] }));
    assert.deepEqual([result.code, result.verdict], [1, "rewrite"]);
    const [{ file, line, detail, provider }] = result.findings;
    assert.deepEqual([file, line, detail, provider], ["a.txt", 1, "Wrong word", "other"]);
  });

  Deno.test(`${host}: prose alone is a malformation`, async () => {
    assertNoAnswer(await leg(host, { text: "Looks fine." }), "hetero-no-structured-output");
  });

  Deno.test(`${host}: a 401 is a malformation, after three tries at most`, async () => {
    const result = await leg(host, { status: 401 });
    assertNoAnswer(result, "hetero-cc-error:login");
    assert.match(result.coverage[0], /401[^]*check the token/);
    assert.ok(result.requests.length <= 3, `${result.requests.length}`);
  });

  Deno.test(`${host}: a 429 degrades without waiting out the provider's delay`, async () => {
    const result = await leg(host, { status: 429, headers: { "retry-after": "50" } });
    assertNoAnswer(result, "hetero-degraded-error_rate_limit");
    assert.ok(result.run.elapsed_s < 45);
  });

  Deno.test(`${host}: the turn cap degrades`, async () => {
    const result = await leg(host, READ[host], "--max-turns", "2");
    assertNoAnswer(result, "hetero-degraded-error_max_turns");
  });

  Deno.test(`${host}: the budget cap degrades`, async () => {
    const costly = { steps: [READ[host]], inputTokens: 50_000 };
    const result = await leg(host, costly, "--budget-usd", "0.01");
    assertNoAnswer(result, "hetero-degraded-error_max_budget_usd");
  });

  Deno.test(`${host}: the byte cap is a malformation`, async () => {
    const result = await leg(host, { text: "on ".repeat(50_000) }, "--max-stream-bytes", "50000");
    assertNoAnswer(result, "hetero-stream-bytes-cap");
  });

  Deno.test(`${host}: a hang shows in the heartbeat and ends at the time limit`, async () => {
    const result = await leg(host, { hang: true }, "--timeout", "2");
    assertNoAnswer(result, "hetero-subprocess-timeout");
    const beat = JSON.parse(result.stderr.trim().split("\n").at(-1));
    assert.deepEqual([beat.type, beat.provider], ["hetero-heartbeat", "other"]);
    assert.match(beat.model, /other-model|gpt-5\.5/);
  });

  Deno.test(`${host}: when structured output fails, it is asked once more without it`, async () => {
    const refusal = host === "claude"
      ? { answer: { findings: "none" } }
      : { status: 400, message: "Invalid schema for response_format" };
    const text = `Here it is:\n\`\`\`json\n${
      JSON.stringify({ findings: [blocker("Odd")] })
    }\n\`\`\``;
    const result = await leg(host, ({ schema }) => schema ? refusal : { text });
    assert.deepEqual([result.verdict, result.run.fell_back_to_unstructured], ["rewrite", true]);
    assert.equal(result.requests.filter(({ schema }) => !schema).length, 1);
  });
}
