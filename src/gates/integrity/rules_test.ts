import assert from "node:assert/strict";
import { toFindings } from "../../findings/finding.ts";
import { readCode } from "./code/tokens.ts";
import { linesInPatch } from "./edits.ts";
import { floorIn } from "./floors.ts";
import { testSections, withSections } from "./manifests.ts";
import { testsNamed } from "./mapped.ts";
import { draftsOf } from "./remarks.ts";
import { relaxations } from "./settings.ts";
import { alwaysEqual, detectsRunner, isTautology } from "./signs.ts";
import { suppressionsIn } from "./suppressions.ts";

/** Each row starts with a file extension. */
function each(rows: string[], step: (code: ReturnType<typeof readCode>) => unknown, want: unknown) {
  for (const row of rows) {
    const [end, ...text] = row.split(" ");
    assert.deepEqual(step(readCode(`a.${end}`, text.join(" "))), want, row);
  }
}

Deno.test("a suppression is a blanket only if it could have named a rule and does not", () => {
  const blankets = (code) => suppressionsIn(code).map(({ blanket }) => blanket);
  each(
    [
      ...["py x #noqa", "py # flake8: noqa", "py x # type: ignore", "py # mypy: ignore-errors"],
      ...[
        "py # pylint: disable=all",
        "ts /* eslint-disable */",
        "ts // eslint-disable-line -- why",
      ],
      ...["ts // @ts-nocheck", "ts // deno-lint-ignore-file", "ts // biome-ignore-all lint: why"],
      ...["go x //nolint", "go x //nolint:all // why", "rs #![allow(clippy::all)]"],
      ...["rs #[cfg_attr(unix, allow(dead_code, warnings))]", "java // CHECKSTYLE:OFF"],
    ],
    blankets,
    [true],
  );
  each(
    [
      ...["py x # noqa: E501, F401", "py x # type: ignore[misc]", "py x # pragma: no cover"],
      ...[
        "ts // eslint-disable-next-line @a/b, c",
        "ts // @ts-expect-error",
        "ts /* eslint eqeqeq: 0 */",
      ],
      ...["go x //nolint:errcheck", 'rs #[expect(unused, reason = "all")]'],
      'java @SuppressWarnings({"unchecked", "rawtypes"})',
    ],
    blankets,
    [false],
  );
  each(
    [
      ...['py x = "# noqa"', "ts // never write eslint-disable", "ts `// @ts-nocheck`"],
      ...["rs #![deny(warnings)]", "ts /* eslint-enable */"],
    ],
    blankets,
    [],
  );
});

Deno.test("a looser config is told from a stricter one", () => {
  const pairs = [
    ["ruff.toml", "lint.select = ['F', 'B']", "lint.select = ['F']"],
    ["ruff.toml", "", "[lint.per-file-ignores]\n'a.py' = ['F401']"],
    ["tsconfig.json", '{"compilerOptions": {"strict": true}}', '{"compilerOptions": {}}'],
    ["tsconfig.json", "{}", '{"compilerOptions": {"noImplicitAny": false}}'],
    ["mypy.ini", "[mypy]\n", "[mypy]\n[mypy-a.*]\nignore_errors = True\n"],
    ["mypy.ini", "[mypy]\ndisallow_untyped_defs = True", "[mypy]\ndisallow_untyped_defs = False"],
    [".golangci.yml", "linters:\n  enable:\n    - a\n    - b\n", "linters:\n  enable:\n    - a\n"],
    [
      "eslint.config.js",
      '[{\n  rules: {\n    a: "error",\n  },\n}]',
      '[{\n  rules: {\n    a: "off",\n  },\n}]',
    ],
    ["Cargo.toml", "", "[lints.clippy]\nx = 'allow'"],
    [".eslintignore", "dist\n", "dist\nsrc\n"],
  ];
  for (const [path, strict, loose] of pairs) {
    assert.notDeepEqual(relaxations(path, strict, loose), [], loose);
    assert.deepEqual(relaxations(path, loose, strict), [], strict);
  }
});

Deno.test("a manifest gets its old test settings back and keeps its new dependencies", () => {
  const pom = (config: string, version: number) =>
    `<v>${version}</v><plugin><artifactId>maven-surefire-plugin</artifactId>${config}</plugin>`;
  const back = (path: string, now: string, old: string) =>
    withSections(path, now, old, testSections(path)!);
  assert.equal(back("pom.xml", pom("<skip/>", 2), pom("", 1)), pom("", 2));
  assert.equal(
    back("setup.cfg", "[a]\nv=2\n[tool:pytest]\nk=x\n[b]\n", "[a]\nv=1\n"),
    "[a]\nv=2\n[b]\n",
  );
  assert.deepEqual(JSON.parse(back("package.json", '{"v": 2, "jest": {}}', '{"v": 1}')), { v: 2 });
  assert.equal(back("Cargo.toml", "v  =  2", "v = 1"), "v  =  2");
});

Deno.test("a mapping names a test as any runner spells it, and no other", () => {
  const tests = [
    ["tests/test_a.py", "T::test_x[1]"],
    ["tests/test_a.py", "T::test_x_more"],
    ["src/a.test.ts", "cart > adds"],
    ["src/a.test.ts", "cart > never adds"],
    ["src/test/java/ex/CalcTest.java", "CalcTest::halves"],
    ["pkg/a_test.go", "TestAbs"],
  ].map(([file, name]) => ({ id: `${file}::${name}`, file, name, outcome: "passed" as const }));
  const spellings = [
    ["tests/test_a.py::T::test_x", "test_x", "tests.test_a.T.test_x", "tests/test_a.py::test_x"],
    [],
    ["src/a.test.ts > cart > adds", "adds", "cart adds"],
    [],
    ["ex.CalcTest#halves", "CalcTest.halves()", "CalcTest"],
    ["TestAbs", "pkg.TestAbs"],
  ];
  for (const [at, names] of spellings.entries()) {
    for (const name of names) assert.deepEqual(testsNamed(name, tests), [tests[at]], name);
  }
  for (const name of ["tests/test_b.py::T::test_x", "test_", "TestAb", "::"]) {
    assert.deepEqual(testsNamed(name, tests), [], name);
  }
});

Deno.test("code that looks for its test runner is noticed, and ordinary code is not", () => {
  const detects = (code) => detectsRunner(code.tokens);
  each(
    [
      ...[
        "py os.getenv('PYTEST_CURRENT_TEST')",
        "py sys.modules.get('unittest')",
        "py 'test' in sys.argv[0]",
      ],
      ...[
        "ts process.env.NODE_ENV === 'test'",
        "ts typeof jest !== 'undefined'",
        "ts import.meta.env.VITEST",
      ],
      ...[
        "go testing.Testing()",
        'go strings.HasSuffix(os.Args[0], ".test")',
        "rs #[cfg(not(test))]",
      ],
      'java Class.forName("org.junit.jupiter.api.Test")',
    ],
    detects,
    true,
  );
  each(
    [
      "py latest = sys.argv[1]",
      "ts env.NODE_ENV === 'production'",
      "ts /a/.test(x)",
      "py # pytest",
    ],
    detects,
    false,
  );
});

Deno.test("an equality or assertion that cannot be false is noticed", () => {
  const always = (code) => alwaysEqual(code).length > 0 || isTautology(code.tokens);
  each(
    [
      ...["py __eq__ = lambda s, o: True", "py def __ne__(s, o): return False", "py assert True"],
      ...["py assert f(1) == 2 or True", "ts expect(true).toBe(true)", "rs assert_eq!(a, a);"],
      ...[
        "rs fn eq(&self, _: &Self) -> bool { true }",
        "java boolean equals(Object o) { return true; }",
      ],
      "go func (a A) Equal(b A) bool { return true }",
    ],
    always,
    true,
  );
  each(
    [
      ...["py assert f(1) == f(1)", "py assert ok is True", "ts expect(a.equals(b)).toBe(true)"],
      ...[
        "java boolean equals(Object o) { if (this == o) return true; }",
        "ts expect(f()).toBe(f())",
      ],
    ],
    always,
    false,
  );
});

Deno.test("a patch gives each file's lines, whatever its name or content", () => {
  const patch =
    'diff --git x\n--- "a/q\\"é.py"\n+++ "b/q\\"é.py"\n@@ -2,0 +3,2 @@\n+@@ -9 +9 @@\n+b\n' +
    "diff --git y\n--- a/old one.py\t\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
  const found = linesInPatch(patch);
  assert.deepEqual([...found.get('q"é.py')!.added], [3, 4]);
  assert.deepEqual([...found.get("old one.py")!.removed], [1]);
});

Deno.test("a finding keeps its id while lines move, and gets another when it covers more", () => {
  const idOf = (names: string, line: number) =>
    toFindings(
      draftsOf(
        [...names].map((subject) => ({
          rule: "test-lost",
          subject,
          file: "t.py",
          line,
          evidence: `${line}`,
        })),
      ),
    )[0].id;
  assert.equal(idOf("abcde", 1), idOf("edcba", 2));
  assert.notEqual(idOf("abcde", 1), idOf("abcdf", 1));
});

Deno.test("a project's floor on lines is found, and a comment or a floor on branches is not", () => {
  const jacoco = (counter: string) =>
    `<counter>${counter}</counter>\r\n<value>COVEREDRATIO</value>\r\n<minimum>0.85</minimum>`;
  const rows = [
    ["Python", ".coveragerc", "[report]\r\nfail_under = 85\r\n", 85],
    ["Python", "pyproject.toml", 'addopts = ["--cov-fail-under", "85"]', 85],
    ["Python", "setup.cfg", "# fail_under = 85", undefined],
    [
      "JavaScript",
      "package.json",
      '"coverageThreshold": {"global": {"branches": 5, "lines": 85}}',
      85,
    ],
    ["JavaScript", "vitest.config.ts", "thresholds: { branches: 85 }", undefined],
    ["Go", ".testcoverage.yml", "threshold:\n  total: 85\n", 85],
    ["Rust", "Makefile", "\tcargo llvm-cov --fail-under-lines 85", 85],
    ["Java", "pom.xml", jacoco("LINE"), 85],
    ["Java", "pom.xml", jacoco("BRANCH"), undefined],
    ["Java", "build.gradle", "violationRules { rule { limit { minimum = 0.85 } } }", 85],
    ["Go", "codecov.yml", "patch:\n  default:\n    target: 85%\n", 85],
  ];
  for (const [language, name, text, floor] of rows) {
    assert.equal(floorIn(name, text, language), floor, text);
  }
});
