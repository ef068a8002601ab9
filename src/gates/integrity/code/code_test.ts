import assert from "node:assert/strict";
import * as fc from "fast-check";
import { definitionFor, definitionsOf, sameShape } from "./definitions.ts";
import { withoutInlineTests, withTestsOf } from "./inline.ts";
import { readCode } from "./tokens.ts";

const textFor = (path: string, text: string, name: string) => {
  const found = definitionFor(readCode(path, text), name);
  return found && text.slice(found.start, found.end);
};

Deno.test("a runner's name leads to the test's whole text, in each language", () => {
  const cases = [
    [
      "t.py",
      "class A:\n  def test_x(s): 1\nclass B:\n  ",
      "@m(\n1)\n  def test_x(s):\n    f('''\n''')",
      "\nX = 1",
      "B::test_x[a-1]",
    ],
    [
      "t.ts",
      "const r = /[(']/;\ndescribe('s', () => { it('b', f);",
      "it.each([[1]])('a %i b', () => { g(')') })",
      "})",
      "s > a 1 b",
    ],
    ["t.ts", "", 'Deno.test({ ignore: true, name: "a b", fn() {} })', ";", "a b"],
    [
      "a_test.go",
      "func TestB() {}\n",
      "func TestA(t *T) { f(`}`, func() {}) }",
      "\n",
      "TestA/TestB_case",
    ],
    [
      "l.rs",
      "mod tests { fn f<'a>(c: &'a str) { '}'; }",
      '#[test]\n#[ignore]\nfn a() { r#"}"#; }',
      "}",
      "tests::a",
    ],
    [
      "T.java",
      "class T { int n = 1; ",
      '@Test @Tag({"}"}) void a() throws E { new X() {}; }',
      "}",
      "T::a(int)[1]",
    ],
  ];
  for (const [path, before, test, after, name] of cases) {
    assert.equal(textFor(path, before + test + after, name), test);
  }
});

Deno.test("layout, quotes, comments and the name do not make a test another; a value does", () => {
  const one = (text: string) => definitionsOf(readCode("t.py", text))[0];
  const original = one("def test_a():\n  assert f('x', 1) == 2");
  assert.ok(
    sameShape(original, one('def test_b():\r\n  # why\r\n  assert (f(\r\n"x", 1,\r\n) == 2)')),
  );
  assert.ok(!sameShape(original, one("def test_a():\n  assert f('x', 1) >= 2")));
});

Deno.test("inline tests are carried between versions of a file, and the code stays", () => {
  const rust = (body: string, doc: string, tests: string) =>
    readCode("l.rs", `${doc}pub fn f() { ${body} }\nmod inner {\n${tests}}\n`);
  const old = rust(
    "1",
    "/// ```\n/// old();\n/// ```\n",
    "#[cfg(test)]\nmod tests { #[test] fn a() {} }\n",
  );
  const mixed = withTestsOf(rust("2", "", ""), old);
  assert.match(
    mixed,
    /old\(\);\n\/\/\/ ```\npub fn f\(\) \{ 2 \}\nmod inner \{\s+#\[cfg\(test\)\]\nmod tests .*\s+\}\n$/,
  );
  assert.doesNotMatch(withTestsOf(old, rust("2", "", "")), /test|old|2/);
  assert.equal(withoutInlineTests(old).split("\n").length, old.text.split("\n").length);

  const python = (doc: string, value: number) =>
    readCode("m.py", `def f():\n  """${doc}"""\n  return ${value}\n`);
  assert.equal(withTestsOf(python("", 2), python(">>> f()", 1)), python(">>> f()", 2).text);
});

Deno.test("any text can be read, and a file with its own tests is unchanged", async () => {
  const piece = fc.constantFrom(
    ..."( ) { } [ ] ' \" ` / /* # ; : , @ a fn def it func mod #[test] #[cfg(test)] /// ``` >>>"
      .split(" "),
    "\n",
    " ",
  );
  await fc.assert(
    fc.property(
      fc.constantFrom("py", "ts", "go", "rs", "java"),
      fc.array(piece, { maxLength: 40 }),
      (end, pieces) => {
        const code = readCode(`a.${end}`, pieces.join(""));
        for (const { start, end } of definitionsOf(code)) assert.ok(start < end);
        assert.equal(withTestsOf(code, code), code.text);
      },
    ),
    { seed: 4, numRuns: 2000 },
  );
});
