import assert from "node:assert/strict";
import * as fc from "fast-check";
import { splitDiff } from "./change.ts";
import { constitutionIn } from "./guidance.ts";

Deno.test("the parts of a diff are within the size and add up to all of it", async () => {
  const hunk = fc.array(fc.string({ maxLength: 60 }), { maxLength: 40, size: "max" })
    .map((rows) => `@@ -1 +1 @@\n${rows.map((row) => `+${row}\n`).join("")}`);
  const files = fc.array(fc.array(hunk, { maxLength: 3 }), { maxLength: 5 });
  await fc.assert(
    fc.property(files, fc.integer({ min: 150, max: 2000 }), (hunks, size) => {
      const patch = hunks.map((own, at) => `diff --git a/${at} b/${at}\n${own.join("")}`).join("");
      const parts = splitDiff(patch, size);
      assert.ok(parts.every((part) => part.length <= size));
      assert.ok(parts.every((part) => !patch || part.startsWith("diff --git")));
      assert.equal(parts.join("").replace(/^diff --git .* \(continued\)\n/gm, ""), patch);
    }),
    { seed: 4, numRuns: 50 },
  );
});

Deno.test("a constitution ends at the next heading of its level, not at a comment in code", () => {
  const section = "## L1 Constitution\n```sh\n# a comment\n```\n### Detail\nkept\n";
  assert.equal(constitutionIn(`# Top\nno\n${section}## Next\nno\n`), section);
});
