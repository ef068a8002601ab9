import * as fc from "fast-check";
import assert from "node:assert/strict";
import { introduced } from "./introduced.ts";

type Tree = Record<string, string[]>;

/** A linter that objects to each word that starts with `bad`. */
const lint = (tree: Tree) =>
  Object.entries(tree).flatMap(([file, rows]) =>
    rows.flatMap((row, at) =>
      [...row.matchAll(/bad[a-z]*/g)].map(([message]) => ({
        file,
        line: at + 1,
        rule: "r",
        message,
      }))
    )
  );

const added = (before: Tree, after: Tree) =>
  introduced(lint(after), lint(before), {
    before: (file) => before[file]?.join("\n"),
    after: (file) => after[file]?.join("\n"),
  }).map(({ file, line }) => `${file}:${line}`);

Deno.test("an old fault stays old when its line is edited, reformatted or moved to another file", () => {
  const before = { a: ["top", "f('x', bad)", "end"] };
  assert.deepEqual(added(before, { a: ["top", "g(bad)", "end"] }), []);
  assert.deepEqual(added(before, { a: ["end", "top", '  f("x",bad);'] }), []);
  assert.deepEqual(added(before, { a: ["top", "end"], b: ["f('x', bad)"] }), []);
});

Deno.test("fixing one fault buys no other, and a copy in another file is new", () => {
  const before = { a: ["one", "f(bad)", "two", "three", "four"] };
  assert.deepEqual(added(before, { a: ["one", "two", "three", "g(bad)", "four"] }), ["a:4"]);
  assert.deepEqual(added(before, { a: ["one", "f(badly)", "two", "three", "four"] }), ["a:2"]);
  assert.deepEqual(added(before, { ...before, b: ["f(bad)"] }), ["b:1"]);
});

Deno.test("however lines are shuffled, exactly the faults that were added are new", async () => {
  const rows = fc.array(fc.constantFrom("", "ok", "fine", "bad", "x bad", "bad badly"));
  await fc.assert(
    fc.property(rows, rows, fc.array(fc.nat()), (old, extra, order) => {
      const shuffled = [...old, ...extra].map((row, at) => ({ row, key: order[at] ?? at }))
        .sort((a, b) => a.key - b.key).map(({ row }) => row);
      assert.equal(added({ a: old }, { a: shuffled }).length, lint({ a: extra }).length);
    }),
    { seed: 1, numRuns: 300 },
  );
});
