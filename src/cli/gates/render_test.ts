import assert from "node:assert/strict";
import { junitCases } from "../../gates/formats/junit.ts";
import { sarifIssues } from "../../gates/formats/sarif.ts";
import { MIXED_REPORT } from "../../testing/report.ts";
import { FORMATS, reportOutput } from "./render.ts";

const rendered = async (format: typeof FORMATS[number]) => {
  const { raw, text } = await reportOutput(MIXED_REPORT, format);
  return raw ?? text ?? "";
};

Deno.test("the exit status follows the outcome in every format", async () => {
  for (const format of FORMATS) {
    for (const [outcome, exit] of [["pass", 0], ["fail", 1], ["could-not-run", 3]] as const) {
      assert.equal((await reportOutput({ ...MIXED_REPORT, outcome }, format)).exit, exit);
    }
  }
});

Deno.test("text gives each finding one line, with its id and any ruling", async () => {
  const text = await rendered("text");
  assert.match(
    text,
    /^ok tests\nFAIL lint\n {2}src\/a b,c:é.py:3 r1: .*\[\w{8}\]\n {2}question: r2/,
  );
  assert.match(text, /\(waived: old\)\nNOT RUN types\n {2}tsc is not installed\nFailed: 1 blocker/);
});

Deno.test("a finding's text cannot start a GitHub command of its own", async () => {
  const rows = (await rendered("github")).split("\n");
  assert.equal(rows.length, 5);
  assert.match(
    rows[0] ?? "",
    /^::error file=src\/a b%2Cc%3Aé.py,line=3,title=lint r1::.*100%25%0A::/,
  );
  assert.equal(rows[3], "::error title=types::tsc is not installed");
});

Deno.test("JUnit and SARIF read back as what was found", async () => {
  const cases = junitCases(await rendered("junit"));
  assert.deepEqual(cases.map(({ outcome }) => outcome), ["failed", "failed", "passed"]);
  assert.ok(cases[0]?.message.includes('a "b" <c> & ]]> 100%'));
  assert.deepEqual(
    sarifIssues(await rendered("sarif")).map(({ file, line, warning }) => [file, line, warning]),
    [["src/a b,c:é.py", 3, false], ["dualring.jsonc", 1, true]],
  );
});
