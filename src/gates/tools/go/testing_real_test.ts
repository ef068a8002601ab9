import assert from "node:assert/strict";
import { type Files, Sandbox } from "../../../testing/sandbox.ts";
import { outcomes, testRunIn } from "../../../testing/test-runs.ts";
import { GO_MOD, useToolchains } from "../../../testing/toolchains.ts";

const SIGN =
  "package calc\n\nfunc Sign(n int) int {\n\tif n < 0 {\n\t\treturn -1\n\t}\n\treturn 1\n}\n";
const tests = (body: string, imports = "") =>
  `package calc\n\nimport ("testing"${imports})\n${body}`;

async function changed(files: Files) {
  const box = await Sandbox.repo({ "go.mod": GO_MOD, "calc.go": SIGN }, "my répo");
  await useToolchains(box, "go");
  box.write(files);
  return box;
}

Deno.test("go test gives every test's outcome, goes on after a panic, and measures lines", async () => {
  using box = await changed({
    "calc_test.go": tests(`func TestSign(t *testing.T) {
  t.Run("one two", func(t *testing.T) { Sign(1) })
  t.Run("later", func(t *testing.T) { t.Skip("not yet") })
}
func TestWrong(t *testing.T) { t.Error("boom") }
`),
    "sub/sub_test.go": tests(`func TestWaits(t *testing.T) { t.Parallel() }
func TestPanics(t *testing.T) { panic("x") }
func TestAfter(t *testing.T) {}
`),
    "broken/a_test.go": tests("func TestA(t *testing.T) { missing() }\n"),
    "off/a_test.go": tests("func TestMain(m *testing.M) {}\nfunc TestA(t *testing.T) {}\n"),
  });
  const run = await testRunIn(box, { coverage: ["calc.go"] });
  assert.deepEqual(outcomes(run), {
    "calc_test.go::TestSign": "passed",
    "calc_test.go::TestSign/one_two": "passed",
    "calc_test.go::TestSign/later": "skipped",
    "calc_test.go::TestWrong": "failed",
    "sub/sub_test.go::TestWaits": "passed",
    "sub/sub_test.go::TestPanics": "failed",
    "sub/sub_test.go::TestAfter": "passed",
    "off/a_test.go::TestA": "skipped",
  });
  assert.equal(run.complete, true);
  assert.deepEqual(run.errors.map(({ file }) => file), ["broken/a_test.go"]);
  assert.deepEqual(run.coverage?.["calc.go"], { covered: [3, 4, 7], missed: [5] });

  const only = run.tests.filter(({ name }) => name === "TestAfter");
  assert.deepEqual(Object.keys(outcomes(await testRunIn(box, { only }))), [only[0].id]);
});

Deno.test("a Go test process that ends early with status 0 gives no complete report", async () => {
  for (
    const exit of [
      "func TestA(t *testing.T) { syscall.Exit(0) }",
      "func init() { syscall.Exit(0) }",
    ]
  ) {
    using box = await changed({
      "calc_test.go": tests(`${exit}\nfunc TestB(t *testing.T) {}\n`, ';"syscall"'),
    });
    const run = await testRunIn(box);
    assert.equal(run.complete, false);
    assert.ok(run.tests.every(({ outcome }) => outcome !== "passed"));
  }
});

Deno.test("a data race fails, and without a C compiler the tests still run", async () => {
  using box = await changed({
    "calc_test.go": tests(`func TestRace(t *testing.T) {
  n, done := 0, make(chan bool)
  go func() { n++; done <- true }()
  n++
  <-done
}
`),
  });
  assert.match((await testRunIn(box)).tests[0].message, /DATA RACE/);
  box.env.CGO_ENABLED = "0";
  assert.deepEqual(outcomes(await testRunIn(box)), { "calc_test.go::TestRace": "passed" });
});

Deno.test("a change to a Go module runs the modules that use it, and no others", async () => {
  const passing = tests("func TestA(t *testing.T) {}\n");
  using box = await Sandbox.repo({
    "lib/go.mod": GO_MOD,
    "lib/calc.go": SIGN,
    "app/go.mod": "module app\ngo 1.22\nrequire example.com/calc v0.0.0\n" +
      "replace (\n\texample.com/calc => ../lib // ours\n)\n",
    "app/a_test.go": tests(
      "func TestA(t *testing.T) { if lib.Sign(1) != 1 { t.Fail() } }\n",
      '; lib "example.com/calc"',
    ),
    "other/go.mod": "module other\ngo 1.22\n",
    "other/a_test.go": passing,
  });
  await useToolchains(box, "go");
  box.write({ "lib/calc.go": SIGN.replace("return 1", "return 2") });
  const { json } = await box.expect(1, "gate", "go-test", "--json");
  assert.deepEqual(json.gates.map(({ gate, outcome }) => [gate, outcome]), [[
    "go-test:app",
    "fail",
  ]]);
});
