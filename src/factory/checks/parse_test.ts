import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Failure } from "../../system/errors.ts";
import { Capture } from "./capture.ts";
import { dependenciesOf } from "./dependencies.ts";
import { parseCheck } from "./parse.ts";

const read = (text: string) =>
  parseCheck(text, "c.md").items.map(({ command, exit, matches }) => [command, exit, ...matches]);

Deno.test("an item is read as meant however it is spelled", () => {
  for (
    const text of [
      '- RUN: `echo x` -> exit:0 match:"x"',
      '* RUN: `echo x` → exit: 0 match: "x" because it should',
      "\ufeff1. RUN: `echo x` => exit:00, match:'x'.\r\n",
      '> + [ ] **RUN:** ``echo x`` --> EXIT 0 and match="x"',
      "\t•\u00a0run:\u00a0`echo x`\u00a0->\u00a0exit:0 match:“x”\r",
      'a) RUN: `echo x`->exit:0match:"x" (about 2 minutes)',
      '| RUN: `echo x` -> exit:0 match:"x" |',
    ]
  ) assert.deepEqual(read(text), [["echo x", 0, "x"]], text);
  assert.deepEqual(read('- RUN: ``echo `date` -> y`` -> exit:3 match:"a" match:\'"b"\''), [
    ["echo `date` -> y", 3, "a", '"b"'],
  ]);
});

Deno.test("what looks like an item and cannot be read is refused with its line", () => {
  for (
    const row of [
      "- RUN: `true`",
      "- RUN: true -> exit:0",
      "- RUN `true` -> exit:0",
      "- `true` -> exit:0",
      "- RUM: `true` -> exit:0",
      "- First RUN: `true`",
      "- RUN: `echo a\n  b` -> exit:0",
      "- RUN: `a` and `b` -> exit:0",
      "- RUN: `` -> exit:0",
      "- RUN: `true` -> exit:0 or 1",
      "- RUN: `true` -> exit:0|1",
      "- RUN: `true` -> exit:256",
      "- RUN: `true` -> exit:-1",
      '- RUN: `true` -> exit:0 match:"x',
      '- RUN: `true` -> exit:0 match:""',
      "- RUN: `true` -> exit:0 match:x",
      '- RUN: `true` -> exit:0 match "x"',
      '- RUN: `true` -> exit:0 match:"say \\"hi\\""',
      '- RUN: `true` -> exit:0 stdout:"x"',
      '- RUN: `true` -> exit:0 and it should match:"x"',
      "- RUN: `true` -> exit:0 - RUN: `false` -> exit:0",
      '  match:"x"',
      "  match 'x'",
      "- RUN: `true` -> exit:0 match 'x'",
      "- RUN: `true` -> exit:0 match x",
      '- RUN: `true` -> exit:0 match:"x" "y"',
      '- RUN: `true` -> exit:0 match:"x" or "y"',
      "- RUN - `true` (exit 0)",
      "- **Run** `true` expect exit code 0",
      "| RUN | `true` | exit 0 |",
      "<!-- - RUN: `true` -> exit:0 -->",
      "```\n- RUN: `true` -> exit:0",
    ]
  ) assert.throws(() => read(`- RUN: \`ls\` -> exit:0\n${row}\n`), /c\.md:2$/, row);
});

Deno.test("an item in a fence or an inline example is no item, and a file needs one", () => {
  const examples = "~~~\n- RUN: `a` -> exit:0\n```\n~~~\nWrite `` - RUN: `b` -> exit:0 `` here.\n";
  assert.deepEqual(read(`${examples}Run it twice.\n## S\n- RUN: \`c\` -> exit:1`), [["c", 1]]);
  assert.throws(() => read(examples), /no RUN items/);
  assert.throws(() => read(""), /no RUN items/);
});

Deno.test("a damaged item is never dropped, and no text crashes the reader", async () => {
  const piece = fc.constantFrom(..."`\"' :-*>→0\t\\#|", "``", "exit", "match:", "RUN:", "\n", "x");
  const edit = fc.tuple(fc.nat(40), fc.nat(3), fc.array(piece, { maxLength: 2 }));
  const good = '- RUN: `echo hi` -> exit:0 match:"hi"';
  await fc.assert(
    fc.property(edit, ([at, cut, added]) => {
      const damaged = good.slice(0, at) + added.join("") + good.slice(at + cut);
      try {
        assert.equal(read(`- RUN: \`ls\` -> exit:0\n${damaged}`).length, 2, damaged);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }),
    { seed: 7, numRuns: 5000 },
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      try {
        for (const [command] of read(pieces.join(""))) assert.ok(command);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }),
    { seed: 7, numRuns: 3000 },
  );
});

Deno.test("a match is found wherever the stream is cut", async () => {
  const pieces = fc.array(fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 400 }));
  await fc.assert(
    fc.property(pieces, fc.stringMatching(/^[ab]{1,9}$/), (stream, wanted) => {
      const capture = new Capture(1, [wanted]);
      stream.forEach(capture.take);
      assert.equal(capture.missing.length === 0, stream.join("").includes(wanted));
    }),
    { seed: 7 },
  );
});

Deno.test("a check depends on the tests that it runs, and not on the code under test", () => {
  const files = [
    ...["src/a.py", "tests/conftest.py", "tests/test_a.py", "tests/test_b.py", "verify.sh"],
    ...["web/x.test.ts", "web/x.ts", "docs/spec/r.md", "golden.txt"],
  ];
  const of = (command: string, more = "") =>
    dependenciesOf(parseCheck(`${more}\n- RUN: \`${command}\` -> exit:0`, "c.md"), files).join(" ");
  assert.equal(of("pytest tests/test_a.py::test_x -q"), "tests/conftest.py tests/test_a.py");
  assert.equal(of("python -m unittest tests.test_b.Case"), "tests/conftest.py tests/test_b.py");
  assert.equal(of("cd web && npm test"), "web/x.test.ts");
  assert.equal(of("pytest tests"), "tests/conftest.py tests/test_a.py tests/test_b.py");
  assert.equal(of("pytest tests/test_new.py"), "");
  assert.equal(of("python src/a.py | grep -r x ."), "");
  assert.equal(of("sh ./verify.sh", "Depends: `golden.txt`"), "golden.txt verify.sh");
});
