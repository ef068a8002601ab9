import assert from "node:assert/strict";
import { join } from "pathe";
import { PLUGIN_FILES } from "../../src/arm/plugin-files.ts";
import { PROJECT } from "../../src/testing/sandbox.ts";
import { parseCases } from "./fixture.ts";

const CASE = "- PROMPT: Do it: now\n  SKILL: s\n  EXPECT: trigger\n";
const parse = (text) => parseCases(text, "f.md", ["s"]);

Deno.test("the fixture has a typed, an implied and a negative case for every skill", () => {
  const skills = Object.keys(PLUGIN_FILES).filter((path) => path.startsWith("skills/"))
    .map((path) => path.split("/")[1]);
  const file = join(PROJECT, "docs/evals/trigger-prompts.md");
  const cases = parseCases(Deno.readTextFileSync(file), file, skills);
  for (const skill of skills) {
    const kinds = cases.filter((one) => one.skill === skill)
      .map(({ prompt, expect }) => prompt.startsWith("/") ? "typed" : expect);
    assert.deepEqual(new Set(kinds), new Set(["typed", "trigger", "no-trigger"]), skill);
  }
});

Deno.test("a case reads the same however it was saved", () => {
  const saved = [
    `# Title\n\nProse.\n${CASE}`,
    `\ufeff${CASE.replaceAll("\n", " \r\n")}`,
    "* prompt: Do it: now\n\tSkill: S\n\texpect: Trigger",
  ];
  for (const text of saved) {
    assert.deepEqual(parse(text), [{ prompt: "Do it: now", skill: "s", expect: "trigger" }]);
  }
});

Deno.test("a broken or stray case is refused with its line", () => {
  assert.throws(() => parse(`${CASE}  SKILL: s\n`), /f.md:4: expected `PROMPT/);
  assert.throws(() => parse(CASE.replace("\n", "\n\n")), /f.md:2: expected `SKILL/);
  assert.throws(() => parse("- PROMPT: a\n  SKILL: s"), /f.md:3: expected `EXPECT/);
  assert.throws(() => parse(CASE.replace(": s", ": t")), /f.md:2: there is no skill "t"/);
  assert.throws(() => parse(CASE.replace("trigger", "maybe")), /f.md:3: EXPECT is/);
  assert.throws(() => parse("Only prose.\n"), /has no case/);
});
