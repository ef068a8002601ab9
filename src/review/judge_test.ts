import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isBlocker, toFindings } from "../findings/finding.ts";
import { primaryAnswerSchema, REVIEWER_VERDICTS } from "./answers.ts";
import { combine, identify, judge, omissions } from "./judge.ts";

const toRule = toFindings([
  { level: "question", rule: "q", detail: "A test was skipped" },
  { level: "blocker", rule: "review/semantic", detail: "An earlier fault" },
]);
const duties = { criteria: ["UC-1", "AC-1"], toRule };

const few = <T>(record: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.array(fc.record(record), { maxLength: 4 });

const mostly = (good: string, ...bad: string[]) => fc.constantFrom(...Array(8).fill(good), ...bad);

const answers = fc.record({
  verdict: mostly("pass", ...REVIEWER_VERDICTS),
  criteria: few({
    id: fc.constantFrom("UC-1", "ac 1", "AC-1"),
    status: mostly("satisfied", "missing", "partially-satisfied"),
  }),
  rulings: few({
    id: fc.constantFrom(...toRule.map(({ id }) => id)),
    ruling: mostly("dismissed", "upheld"),
  }),
  findings: few({ severity: mostly("warning", "blocker"), detail: fc.constant("x") }),
}).map((answer) => primaryAnswerSchema.parse(answer));

Deno.test("an answer is a pass exactly when it says so, is whole, and holds nothing against it", async () => {
  let passes = 0;
  await fc.assert(
    fc.property(answers, (answer) => {
      const distinct = (list: { id: string }[]) =>
        new Set(list.map(({ id }) => id[0].toLowerCase()));
      const earned = answer.verdict === "pass" && distinct(answer.criteria).size === 2 &&
        new Set(answer.rulings.map(({ id }) => id)).size === 2 &&
        !/missing|partially|upheld|blocker/.test(JSON.stringify(answer));
      passes += Number(earned);
      assert.equal(judge(answer, duties).verdict === "pass" && !omissions(answer, duties), earned);
    }),
    { seed: 1, numRuns: 1000 },
  );
  assert.ok(passes > 10);
});

Deno.test("combining judgements loses no blocker and softens no verdict", async () => {
  await fc.assert(
    fc.property(fc.array(answers, { minLength: 1, maxLength: 3 }), (given) => {
      const each = given.map((answer) => judge(answer, duties));
      const all = combine(each);
      assert.equal(all.verdict === "pass", each.every(({ verdict }) => verdict === "pass"));
      for (const { id } of each.flatMap(({ findings }) => findings.filter(isBlocker))) {
        assert.ok(all.findings.some((kept) => kept.id === id && isBlocker(kept)));
      }
    }),
    { seed: 2 },
  );
});

Deno.test("a finding keeps a known id, and cannot make one up", () => {
  const reported = (id: string, line: number) =>
    primaryAnswerSchema.shape.findings.parse([{ id, line, severity: "blocker", detail: "Odd" }]);
  assert.equal(identify(reported(`[${toRule[1].id}]`, 1), toRule)[0].id, toRule[1].id);
  assert.equal(identify(reported("F1", 1), toRule)[0].id, identify(reported("", 9), toRule)[0].id);
});

Deno.test("a word on one criterion does not cover another with the same digits", () => {
  const criteria = { "ac 1.1": { status: "satisfied" } };
  const answer = primaryAnswerSchema.parse({ verdict: "pass", findings: [], criteria });
  assert.match(omissions(answer, { criteria: ["AC-1.1", "AC-11"], toRule: [] }), /on AC-11$/);
});
