import assert from "node:assert/strict";
import * as fc from "fast-check";
import { editsOfPatch } from "./patch.ts";

const SEEDED = { seed: 10, numRuns: 300 };

Deno.test("a patch of one hunk gives the text that it was made from", async () => {
  const rows = (mark: string) =>
    fc.array(fc.constantFrom("", " ", "@@", "+", "-", "*** End", "é"), { maxLength: 3 })
      .map((starts) => starts.map((start, at) => `${start}${mark}${at}`));
  const text = (...parts: string[][]) => parts.flat().map((row) => `${row}\n`).join("");
  const signed = (sign: string, part: string[]) => part.map((row) => sign + row);
  await fc.assert(
    fc.property(rows("a"), rows("b"), rows("c"), rows("d"), (above, old, fresh, below) => {
      const hunk = text(["@@", " here"], signed("-", old), signed("+", fresh), signed(" ", below));
      const [edit] = editsOfPatch(
        `*** Begin Patch\n*** Update File: f\n${hunk}*** End Patch`,
        "/r",
      );
      const after = edit.after(text(above, ["here"], old, below));
      assert.equal(after, text(above, ["here"], fresh, below));
    }),
    SEEDED,
  );
});

Deno.test("whatever surrounds it, a file that a patch names is among its edits", async () => {
  const noise = fc.array(
    fc.constantFrom("@@", "@@ x", "+x", "-x", " x", "", "*** End of File", "*** Add File: ", "***")
      .chain((row) => fc.constantFrom(row, `${row}\r`, "*** Move to: m", "*** Update File: u")),
  );
  const verb = fc.constantFrom("Add", "Update", "Delete");
  await fc.assert(
    fc.property(noise, verb, noise, (above, verb, below) => {
      const edits = editsOfPatch([...above, `*** ${verb} File: ../f`, ...below].join("\n"), "/r/s");
      for (const edit of edits) edit.after("x\n");
      return edits.some(({ path }) => path === "/r/f");
    }),
    SEEDED,
  );
});
