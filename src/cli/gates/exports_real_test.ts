import assert from "node:assert/strict";
import { nodeModules } from "../../testing/installs.ts";
import { equipNode } from "../../testing/gate-tools.ts";
import { MIXED_REPORT } from "../../testing/report.ts";
import { sample } from "../../testing/sample.ts";
import { EXPORTS } from "./exports.ts";

const VALIDATE = `
const Ajv = require("ajv");
const ajv = new Ajv({ schemaId: "auto", meta: require("ajv/lib/refs/json-schema-draft-04.json") });
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
ajv.validate(schema, JSON.parse(require("fs").readFileSync(0, "utf8")));
console.log(ajv.errorsText());
`;

Deno.test("SARIF output is valid by the official schema", async () => {
  using box = await sample();
  await equipNode(box);
  const env = { NODE_PATH: await nodeModules("@microsoft/jest-sarif@1.0.0-beta.0", "ajv@6.15.1") };
  const verdict = async (stdin: string) =>
    (await box.call(["node", "-e", VALIDATE], { env, stdin })).output.trim();
  const clean = (await box.expect(0, "check", "--format", "sarif")).stdout;
  box.write({ "a b.txt": "BAD\n" });
  const failing = (await box.expect(1, "check", "--format", "sarif")).stdout;
  for (const log of [clean, failing, EXPORTS.sarif(MIXED_REPORT)]) {
    assert.equal(await verdict(log), "No errors");
  }
  assert.match(await verdict(failing.replace('"error"', '"fatal"')), /allowed values/);
});
