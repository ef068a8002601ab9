import assert from "node:assert/strict";
import * as fc from "fast-check";
import { junitCases } from "./junit.ts";
import { lcovCoverage } from "./lcov.ts";
import { sarifIssues } from "./sarif.ts";

const SEEDED = { seed: 10, numRuns: 200 };
const text = fc.string({
  unit: fc.constantFrom(..."a \n\"'<>&{}[]%é".split(""), "]]>", "<testsuite>"),
});
const texts = fc.array(text, { minLength: 1, maxLength: 4 });
const xml = (raw: string) => raw.replace(/[<>&"\n]/g, (letter) => `&#${letter.charCodeAt(0)};`);

const REPORTS = {
  SARIF: {
    write: (said: string[]) =>
      JSON.stringify({ runs: [{ results: said.map((text) => ({ message: { text } })) }] }, null, 1),
    count: (report: string) => sarifIssues(report).length,
  },
  JUnit: {
    write: (said: string[]) =>
      `<testsuites><testsuite>${
        said.map((one) => `<testcase name="${xml(one)}"><failure>${xml(one)}</failure></testcase>`)
          .join("\n")
      }</testsuite></testsuites>`,
    count: (report: string) => junitCases(report).filter((one) => one.outcome === "failed").length,
  },
};

for (const [name, { write, count }] of Object.entries(REPORTS)) {
  Deno.test(`a ${name} report gives every failure, and none that is cut short reads as whole`, async () => {
    await fc.assert(
      fc.property(texts, fc.nat(), (said, cut) => {
        const report = write(said);
        assert.equal(count(`a wrapper's banner\n${report}`), said.length);
        assert.throws(() => count(report.slice(0, cut % report.length)));
      }),
      SEEDED,
    );
  });
}

Deno.test("in any LCOV text, no line is both covered and missed", async () => {
  const row = fc.oneof(
    fc.constantFrom("SF:a", "SF:__proto__", "SF:", "end_of_record", "DA:", "DA:x,y", "DA:1,-1"),
    fc.tuple(fc.nat(3), fc.nat(1)).map((pair) => `DA:${pair}`),
    text,
  );
  await fc.assert(
    fc.property(
      fc.array(row, { size: "medium" }),
      (rows) =>
        Object.values(lcovCoverage(rows.join("\r\n")))
          .every(({ covered, missed }) => !covered.some((line) => missed.includes(line))),
    ),
    SEEDED,
  );
});
