import assert from "node:assert/strict";
import { join } from "pathe";
import { listDirectory, readText } from "../src/system/files.ts";
import { PROJECT } from "../src/testing/sandbox.ts";

const LIB = join(PROJECT, "dist/lib");

Deno.test("what every hook loads imports no Node module and nothing that it may not need", () => {
  const hot = listDirectory(LIB).filter(({ name }) => /^(main|after-[\w-]{8})\.js$/.test(name));
  assert.equal(hot.length, 2);
  for (const { name } of hot) {
    const code = readText(join(LIB, name));
    assert.doesNotMatch(code, /from\s*"node:|import\([`"]\.\/|ZodError/, name);
  }
});
