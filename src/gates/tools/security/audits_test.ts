import assert from "node:assert/strict";
import { pinsIn } from "./audits.ts";

Deno.test("a lockfile gives its published packages, and a second version gets a second list", async () => {
  const entry = (name: string, version: string, source = "") =>
    `[[package]]\nname = "${name}"\nversion = "${version}"\n${source}\n`;
  const lock = entry("a", "1") + entry("a", "2") +
    entry("own", "1", 'source = { type = "directory" }');
  assert.deepEqual(await pinsIn("poetry.lock", lock), [["a==1"], ["a==2"]]);
  const pipenv = { default: { a: { version: "==1" }, own: { path: "." } }, develop: {} };
  assert.deepEqual(await pinsIn("api/Pipfile.lock", JSON.stringify(pipenv)), [["a==1"]]);
});
