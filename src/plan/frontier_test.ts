import assert from "node:assert/strict";
import * as fc from "fast-check";
import { pathMatcher } from "../system/globs.ts";
import { findCycle, frontier } from "./frontier.ts";
import { Claims } from "./overlap.ts";

const node = (id, dependsOn = [], files = [], progress = "pending") => (
  { id, dependsOn, files, progress }
);

function overlap(a, b) {
  const claims = new Claims();
  claims.add("a", [a]);
  return claims.clash([b]) !== undefined;
}

Deno.test("the frontier holds what has its dependencies and shares no file", () => {
  const { ready, waiting, overlapping } = frontier([
    node("done", [], ["lib"], "done"),
    node("failed", [], ["docs"], "closed"),
    node("running", [], ["src/**/*.ts"], "running"),
    node("a", ["done"], ["lib/a.ts", "docs/a.md"]),
    node("b", [], ["lib/"]),
    node("c", [], ["src/z.ts"]),
    node("d", ["failed", "done"]),
    node("e", [], ["src/z.css"]),
  ], ({ progress }) => progress);
  assert.deepEqual(ready.map(({ id }) => id), ["a", "e"]);
  assert.deepEqual(waiting.map(({ item, on }) => [item.id, on]), [["d", ["failed"]]]);
  assert.deepEqual(overlapping.map(({ item, owner }) => [item.id, owner]), [["b", "a"], [
    "c",
    "running",
  ]]);
});

Deno.test("patterns that cannot share a file do not overlap", () => {
  const apart = [["src/a", "src/ab"], ["[id]/a.ts", "i/a.ts"], ["a/*/x.ts", "a/*/y.ts"], [
    "*.md",
    "a/b.md",
  ]];
  for (const [a, b] of apart) assert.ok(!overlap(a, b) && !overlap(b, a), `${a} ${b}`);
});

Deno.test("two patterns that cover one file always overlap", async () => {
  const folder = fc.constantFrom("a", "b", "ab", "*", "**", "a*", "{a,b}", "{a/b,b}");
  const name = fc.constantFrom("x.ts", "y.md", "*.ts", "x.*", "?.md", "*", "**", "a", "*.{ts,md}");
  const pattern = fc.tuple(fc.array(folder, { maxLength: 2 }), name).map((p) => p.flat().join("/"));
  const folders = ["", "a/", "b/", "ab/"].flatMap((top) =>
    ["", "a/", "b/"].map((sub) => top + sub)
  );
  const files = folders.flatMap((path) => [`${path}x.ts`, `${path}y.md`]);
  await fc.assert(
    fc.property(pattern, pattern, (a, b) => {
      const shared = files.filter(pathMatcher([a])).some(pathMatcher([b]));
      return !shared || overlap(a, b);
    }),
    { seed: 3, numRuns: 1000 },
  );
});

Deno.test("a cycle is named exactly when the frontier cannot finish", async () => {
  const graph = fc.array(fc.array(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.property(graph, (edges) => {
      const nodes = edges.map((on, id) => node(`${id}`, on.map(String)));
      for (const _ of nodes) {
        for (const one of frontier(nodes, (n) => n.progress).ready) one.progress = "done";
      }
      const cycle = findCycle(nodes);
      assert.equal(cycle === undefined, nodes.every(({ progress }) => progress === "done"));
      assert.equal(cycle?.[0], cycle?.at(-1));
      cycle?.slice(1).forEach((id, at) => assert.ok(nodes[cycle[at]].dependsOn.includes(id)));
    }),
    { seed: 4, numRuns: 300 },
  );
});

Deno.test("a chain deeper than the call stack is no trouble", () => {
  const chain = Array.from({ length: 30_000 }, (_, n) => node(`${n}`, [`${(n + 1) % 30_000}`]));
  assert.equal(findCycle(chain).length, 30_001);
});
