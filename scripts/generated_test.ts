import assert from "node:assert/strict";
import { join } from "pathe";
import { readText } from "../src/system/files.ts";
import { PROJECT } from "../src/testing/sandbox.ts";
import { generatedFiles } from "./generated.ts";

Deno.test("the schemas and the command reference are what the source generates", async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    assert.ok(readText(join(PROJECT, path)) === text, `${path} is stale: deno task generate`);
  }
});
