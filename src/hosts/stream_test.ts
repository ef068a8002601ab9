import assert from "node:assert/strict";
import * as fc from "fast-check";
import { PROJECT } from "../testing/sandbox.ts";
import { claudeStream } from "./claude/stream.ts";
import { codexStream } from "./codex/stream.ts";

const READERS = { claude: claudeStream, codex: codexStream };

const ENDINGS = {
  "claude/success": "answered",
  "claude/structured-output": "answered",
  "claude/structured-output-missing": "answered",
  "claude/partial-messages": "answered",
  "claude/background-subagent-tail": "answered",
  "claude/structured-output-exhausted": "schema-refused",
  "claude/http-401": "login",
  "claude/not-logged-in": "login",
  "claude/http-429": "quota",
  "claude/http-529": "overloaded",
  "claude/max-turns": "turn-cap",
  "claude/max-budget": "budget-cap",
  "codex/success": "answered",
  "codex/output-schema": "answered",
  "codex/tools": "answered",
  "codex/unknown-model": "answered",
  "codex/http-401": "login",
  "codex/missing-key": "login",
  "codex/http-429": "quota",
  "codex/http-500": "overloaded",
};

const captured = (name: string) =>
  Deno.readTextFileSync(`${PROJECT}/fixtures/streams/${name}.jsonl`);

function read(name: string, ...pieces: string[]) {
  const reader = READERS[name.split("/")[0]]();
  for (const piece of pieces) reader.feed(piece);
  return reader.end();
}

const SEEDED = { seed: 5, numRuns: 300 };
const anyCapture = fc.constantFrom(...Object.keys(ENDINGS));

Deno.test("each captured stream ends as what happened, with the cause of a failure", () => {
  for (const [name, ending] of Object.entries(ENDINGS)) {
    const transcript = read(name, captured(name));
    assert.equal(transcript.ending, ending, name);
    assert.equal(transcript.detail === "", ending === "answered", name);
  }
});

Deno.test("a stream gives the answer, the model that replied and what was spent", () => {
  const { structured, model, turns, tokens } = read("claude", captured("claude/structured-output"));
  assert.deepEqual([structured, model, turns, tokens], [
    { verdict: "pass" },
    "other-model",
    2,
    220,
  ]);
  assert.notEqual(read("claude", captured("claude/http-401")).model, "<synthetic>");
  const codex = read("codex", captured("codex/output-schema"));
  assert.deepEqual([codex.text, codex.tokens], ['{"verdict":"pass"}', 110]);
});

Deno.test("where a stream is cut into pieces, and its line ends, make no difference", async () => {
  await fc.assert(
    fc.property(anyCapture, fc.array(fc.nat(6000)), fc.boolean(), (name, cuts, crlf) => {
      const text = captured(name).replaceAll("\n", crlf ? "\r\n" : "\n");
      const ends = [0, ...cuts.sort((a, b) => a - b), text.length];
      const pieces = ends.slice(1).map((end, at) => text.slice(ends[at], end));
      assert.deepEqual(read(name, ...pieces), read(name, captured(name)));
    }),
    SEEDED,
  );
});

Deno.test("a stream that breaks off before its end has not answered", async () => {
  const whole = anyCapture.filter((name) => !name.includes("background"));
  await fc.assert(
    fc.property(whole, fc.nat(), (name, cut) => {
      const text = captured(name).trimEnd();
      assert.notEqual(read(name, text.slice(0, cut % text.length)).ending, "answered");
    }),
    SEEDED,
  );
});

Deno.test("any value in any field leaves a well-formed transcript", async () => {
  const noise = fc.array(fc.tuple(fc.nat(150), fc.jsonValue({ maxDepth: 2 })), { maxLength: 12 });
  await fc.assert(
    fc.property(anyCapture, noise, fc.string({ unit: "binary" }), (name, changes, garbage) => {
      const values = new Map(changes);
      const lines = captured(name).trim().split("\n").map((line) => {
        let at = 0;
        return JSON.stringify(
          JSON.parse(line),
          (_, was) => values.has(++at) ? values.get(at) : was,
        );
      });
      const transcript = read(name, [garbage, ...lines, garbage].join("\n"));
      for (const key of ["detail", "text", "model", "session", "activity"]) {
        assert.equal(typeof transcript[key], "string");
      }
      for (const key of ["events", "turns", "tokens", "cost"]) assert.ok(transcript[key] >= 0);
    }),
    SEEDED,
  );
});

Deno.test("a retry that succeeds leaves no failure behind", () => {
  const [started, begun, ...rest] = captured("codex/success").split("\n");
  const retry = '{"type":"error","message":"Reconnecting... 1/5 (stream closed)"}';
  const { ending, hopeless } = read("codex", [started, begun, retry, ...rest].join("\n"));
  assert.deepEqual([ending, hopeless], ["answered", false]);
});
