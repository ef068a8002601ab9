import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Failure } from "../system/errors.ts";
import { queueText } from "../testing/blueprints.ts";
import { parseQueue, readQueue } from "./queue.ts";

const parse = (items) => parseQueue(queueText(items), "q.md");

Deno.test("a queue reads the same however it was saved, in the order of seq", () => {
  const text = queueText([{ item_id: 7, seq: 2, depends_on: "b" }, { item_id: "b", seq: 1 }]);
  const clean = parseQueue(text, "q.md");
  assert.deepEqual(clean.items.map(({ id, line, dependsOn }) => [id, line, dependsOn]), [
    ["b", 10, []],
    ["7", 9, ["b"]],
  ]);
  const spellings = [
    `\ufeff${text.replaceAll("\n", "\r\n")}`,
    text.replaceAll("```", "~~~").replace("json", "JSON"),
    text.replace("}\n]", "}, // the last\n]"),
  ];
  for (const other of spellings) assert.deepEqual(parseQueue(other, "q.md"), clean);
});

Deno.test("a queue that cannot be followed is refused with the line", () => {
  const a = { item_id: "a" };
  const cases = [
    [
      [{ ...a, depends_on: ["b"] }, { item_id: "b", depends_on: ["a"] }],
      /:9: .*cycle: a -> b -> a/,
    ],
    [[a, { item_id: "b", depends_on: ["c"] }], /:10: b depends on c, which is no item/],
    [[a, a], /:10: a is already an item on line 9/],
    [[a, { title: "no id" }], /:10: 1\.item_id/],
    [[a, { item_id: "b", dependsOn: ["a"] }], /:10: the key "dependsOn" is not read/],
    [[{ item_id: "--json" }], /:9: "--json" cannot be an item_id/],
    [[], /0 items/],
  ];
  for (const [items, message] of cases) assert.throws(() => parse(items), message);
  assert.throws(() => parseQueue(queueText([a]).replace("}", ""), "q.md"), /:10: not valid JSON/);
  const twice = `${queueText([a])}\n\`\`\`json\n[{"item_id": "b"}]\n\`\`\`\n`;
  assert.match(readQueue(twice, "q.md").problems[0].message, /only one block/);
});

Deno.test("any list gives a queue with every item, or bad input", async () => {
  const key = fc.constantFrom(
    "seq",
    "depends_on",
    "files",
    "open_decisions",
    "hetero",
    "__proto__",
  );
  const item = fc.tuple(
    fc.string({ maxLength: 4 }),
    fc.dictionary(key, fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 }),
  )
    .map(([item_id, rest]) => ({ item_id, ...rest }));
  await fc.assert(
    fc.property(fc.array(item, { maxLength: 3 }), fc.nat(400), (items, cut) => {
      const text = queueText(items);
      try {
        assert.equal(parse(items).items.length, items.length);
        parseQueue(text.slice(0, cut) + text.slice(cut + 1), "q.md");
      } catch (error) {
        assert.ok(error instanceof Failure && /^q\.md:\d+: /.test(error.message), error);
      }
    }),
    { seed: 5, numRuns: 200 },
  );
});
