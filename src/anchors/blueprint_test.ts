import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Failure } from "../system/errors.ts";
import { blueprintText, MAPPING_SECTION } from "../testing/blueprints.ts";
import { coverageFloorOf, MAX_BLUEPRINT_LENGTH, parseBlueprint } from "./blueprint.ts";
import { anchorKind } from "./kinds.ts";
import { lintBlueprint } from "./lint.ts";
import { blueprintFor } from "./template.ts";

const TEXT = blueprintText() + MAPPING_SECTION;
const parse = (text) => parseBlueprint(text, "b.md");
const said = (text) => lintBlueprint(text, "b.md").map((p) => `${p.level} ${p.line} ${p.message}`);

Deno.test("a blueprint gives its items, seams and mapping with their lines", () => {
  const { criteria, ...rest } = parse(TEXT);
  assert.deepEqual(criteria[1], {
    id: "AC-2",
    text: "Given no items When I ask Then I get zero",
    seam: "total()",
    line: 16,
  });
  assert.deepEqual(rest, {
    version: "v1",
    task: "cart",
    frozen: true,
    visualRef: undefined,
    useCases: [{ id: "UC-1", text: "A shopper sees the total.", line: 11 }],
    nfrs: [{ id: "NFR-1", text: "Answers within 50 ms.", line: 20 }],
    coverageFloor: undefined,
    mapping: [{ criterion: "AC-1", test: "test_sum", line: 24 }],
  });
  assert.deepEqual(said(TEXT), []);
});

Deno.test("a blueprint reads the same however it was typed or saved", () => {
  const spellings = [
    `\ufeff${TEXT.replaceAll("\n", "\r\n")}`,
    TEXT.replaceAll("\n- ", "\n* ").replace("AC-1 ->", "AC-1 →"),
    TEXT.replaceAll("\n", "\r"),
    TEXT.replaceAll("\n- ", "\n1. "),
    TEXT.replace(/- (\w+-\d):/g, "- [ ] **$1:**"),
    TEXT.replace(/- (\w+-\d):/g, "  + **$1** —"),
    TEXT.replace(/^## .*/gm, (title) => `${title.toUpperCase()} ##`),
    TEXT.replaceAll("AC-", "ac-").replace("test_sum", "`test_sum`"),
    TEXT.replace("status: frozen", "Status: 'Frozen' # v1").replace("task:", "Task:"),
  ];
  for (const text of spellings) assert.deepEqual(parse(text), parse(TEXT), text);
});

Deno.test("underlined titles begin sections, and a rule below a list does not", () => {
  const { criteria, mapping } = parse(TEXT.replace(/^## (.*)\n\n/gm, "---\n\n$1\n-----\n"));
  assert.deepEqual([criteria.map(({ seam }) => seam), mapping.length], [["total()", "total()"], 1]);
});

Deno.test("an item goes on over wrapped and nested lines, and none hides in a fence or comment", () => {
  const text = TEXT.replace(
    "- AC-2: Given no items When I ask Then I get zero — seam: total()",
    "- AC-2: Given none\n  - When I ask\n  - Then zero\n  - seam: total()\n\n" +
      "```\n- AC-3: code\n```\n\n<!--\n- AC-4: later\n-->",
  );
  const [, second, ...more] = parse(text).criteria;
  assert.deepEqual([second.text, second.seam, more], [
    "Given none When I ask Then zero",
    "total()",
    [],
  ]);
});

Deno.test("the coverage floor is the largest one on lines", () => {
  const cases = [
    [["Test coverage >= 80%"], 80],
    [["coverage at least 70%", "Coverage ≥ 85.5 %"], 85.5],
    [["line coverage min 80%, branch coverage > 95%"], 80],
    [["At least 90% line coverage"], 90],
    [["Minimum coverage of 75%"], 75],
    [["Function coverage >= 90%"], undefined],
    [["The coverage report takes at least 20 seconds", "latency > 50"], undefined],
  ];
  for (const [texts, floor] of cases) assert.equal(coverageFloorOf(texts), floor, texts.join());
});

Deno.test("what is unusable is refused with its line, and the rest is left to lint", () => {
  assert.throws(() => parse(TEXT.replace("- AC-2", "- AC-1")), /b\.md:16: AC-1 is already defined/);
  assert.throws(() => parse(TEXT.replace("task: cart", "task: a: b")), /b\.md:3: .*not YAML/);
  assert.throws(() => parse(TEXT.replace(/- AC-\d: .*\n/g, "")), /b\.md:13: no acceptance/);
  assert.throws(() => parse(TEXT + "x".repeat(MAX_BLUEPRINT_LENGTH)), /limit/);
  const sloppy = TEXT.replace("- AC-2: Given no", "- Given no") + "- AC-9 -> t\n- AC-1 t\n";
  assert.equal(parse(sloppy).criteria.length, 1);
  assert.deepEqual(said(sloppy), [
    "error 16 this line would not count as an item",
    "error 25 AC-9 is mapped, but not defined",
    "error 26 not a mapping pair",
  ]);
  assert.equal(
    said(blueprintFor("a: b", undefined)).filter((p) => /not written/.test(p)).length,
    3,
  );
});

Deno.test("any text gives a blueprint or bad input", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...TEXT.split("\n"), "```", "<!--", "-->", "===", "\r", "a: *b", "? [x]"),
    fc.string({ unit: "binary", maxLength: 12 }),
  );
  const texts = fc.array(piece, { maxLength: 30 }).map((rows) => `---\n${rows.join("\n")}`);
  await fc.assert(
    fc.property(texts, (text) => {
      for (const { line } of lintBlueprint(text, "b.md")) {
        assert.ok(line >= 1 && line <= text.split(/[\r\n]/).length);
      }
      try {
        assert.ok(parse(text).criteria.length > 0);
      } catch (error) {
        assert.ok(error instanceof Failure && error.kind === "bad-input", error);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("a path alone tells what kind of anchor a file can be", () => {
  assert.deepEqual(
    [
      "web/intent-blueprints/old/a.blueprint.md",
      "docs/plan-queues/a.queue.md",
      "web/DESIGN.md",
      "api/openapi.yml",
      "docs/checks/run/a.md",
      "swagger.json.pin",
      "docs/a.blueprint.md",
      "redesign.md",
      "a.pin",
    ].map(anchorKind),
    [
      "blueprint",
      "plan-queue",
      "design",
      "openapi",
      "checks",
      "record",
      ...Array(3).fill(undefined),
    ],
  );
});
