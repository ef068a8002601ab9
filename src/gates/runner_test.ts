import assert from "node:assert/strict";
import { gateIn } from "../testing/samples.ts";
import { type Called, type Files, Sandbox } from "../testing/sandbox.ts";
import { sealTemplate } from "./template.ts";

const config = (gates: object) => ({ "dualring.jsonc": JSON.stringify({ gates }) });
const custom = (gate: object, files: Files = {}) =>
  Sandbox.repo({ ...config({ custom: [{ name: "own", ...gate }] }), "a.txt": "a\n", ...files });
const gate = (called: Called, name: string) =>
  called.json.gates.find((one: { gate: string }) => one.gate === name) ??
    assert.fail(called.output);
const check = (box: Sandbox, code: number) => box.expect(code, "check", "--json");

Deno.test("an adopted linter that is missing, crashes or hangs could not run, and is nobody's fault", async () => {
  using box = await Sandbox.repo({
    ...config({ tools: { ruff: true } }),
    "uv.lock": "",
    "a.py": "a = 1\n",
  });
  box.write({ "a.py": "a = 2\n" });
  const cases = [
    ["", /not installed. Fix: uv add --dev ruff/],
    ["echo panicked >&2; exit 101", /status 101: panicked/],
    ["echo '[]'; exit 1", /status 1/],
    ["kill -SEGV $$", /signal 11/],
  ] as const;
  for (const [body, cause] of cases) {
    if (body) box.script("ruff", body);
    const { code, gate } = await gateIn(box, "ruff");
    assert.deepEqual([code, gate.outcome, gate.findings], [3, "could-not-run", []]);
    assert.match(gate.coverage.join(), cause);
  }
  await box.commit(config({ tools: { ruff: { timeoutSeconds: 0.2 } } }));
  box.write({ "a.py": "a = 3\n" });
  box.script("ruff", "sleep 60");
  assert.match((await box.expect(3, "gate", "ruff")).stdout, /stopped after .* timeoutSeconds/);
});

Deno.test("a compiler that crashes could not run, unless the change is what broke it", async () => {
  using box = await Sandbox.repo({ "tsconfig.json": "{}", "a.ts": "export {};\n" });
  box.write({ "a.ts": "export const crash = 1;\n" });
  box.script("tsc", "echo RangeError >&2; exit 1");
  assert.equal((await gateIn(box, "tsc")).code, 3);
  box.script("tsc", "if grep -q crash a.ts; then echo RangeError >&2; exit 1; fi");
  assert.deepEqual((await gateIn(box, "tsc")).places, [":0 tool-broken"]);
});

Deno.test("when the base cannot run, only changed lines block and a note says so", async () => {
  using box = await Sandbox.repo({ "tsconfig.json": "{}", "a.ts": "bad(1);\n" });
  box.write({ "a.ts": "bad(1);\nbad(2);\n" });
  box.script(
    "tsc",
    `[ "$PWD" = "${box.root}" ] || exit 70; for n in 1 2; do echo "a.ts($n,1): error TS2304: no"; done; exit 2`,
  );
  const { places, gate } = await gateIn(box, "tsc");
  assert.deepEqual(places, ["a.ts:2 TS2304"]);
  assert.match(gate.coverage.join(), /only changed lines/);
});

Deno.test("a change that nothing examined passes, and the output says so", async () => {
  using box = await Sandbox.repo({ "package.json": "{}", "a.js": "1\n" });
  box.write({ "a.js": "2\n" });
  const { stdout } = await box.expect(0, "check");
  assert.match(stdout, /has no tests/);
  assert.match(stdout, /no tool or test examined this change/);
});

Deno.test("a template adopts nothing until it is edited, and dropping a config is a finding", async () => {
  const template = sealTemplate("line-length = 100\n", "#");
  using box = await Sandbox.repo({ "ruff.toml": template, "a.py": "a = 1\n" });
  box.write({ "a.py": "a = 2\n" });
  assert.match((await gateIn(box, "ruff")).gate.coverage.join(), /not adopted/);
  box.write({ "ruff.toml": template.replace("100", "90") });
  assert.equal((await gateIn(box, "ruff")).code, 3);
  await box.commit();
  await box.sh("rm ruff.toml");
  assert.deepEqual((await gateIn(box, "ruff")).places, [":0 tool-dropped"]);
});

Deno.test("only the packages that a change can affect are run, with their dependents", async () => {
  const needs = { core: [], api: ["core"], app: ["api"], other: [] };
  using box = await Sandbox.repo({
    "package.json": '{ "workspaces": ["packages/*"] }',
    "package-lock.json": "{}",
    "README.md": "a\n",
    ...Object.fromEntries(
      Object.entries(needs).flatMap(([name, list]) => [
        [
          `packages/${name}/package.json`,
          JSON.stringify({ name, dependencies: Object.fromEntries(list.map((n) => [n, "*"])) }),
        ],
        [`packages/${name}/tsconfig.json`, "{}"],
        [`packages/${name}/index.ts`, "export {};\n"],
      ]),
    ),
  });
  box.script("tsc", `basename "$PWD" >> ${box.folder}/ran`);
  const ranAfter = async (change: string) => {
    await box.sh(`git checkout -q .; : > ../ran; ${change}`);
    await check(box, 0);
    return await box.sh("sort ../ran | xargs");
  };
  assert.equal(await ranAfter("echo // >> packages/api/index.ts"), "api app");
  assert.equal(await ranAfter("rm -r packages/core"), "api app");
  assert.equal(await ranAfter("echo >> package-lock.json"), "api app core other");
  assert.equal(await ranAfter("echo b >> README.md"), "");
});

Deno.test("a result is reused until the tree or the tool changes, and a clean one needs no base", async () => {
  using box = await Sandbox.repo({ "tsconfig.json": "{}", "a.ts": "1\n" });
  const runs = async () => (await gateIn(box, "tsc"), await box.sh("wc -l < ../ran"));
  box.script("tsc", `echo >> ${box.folder}/ran`);
  box.write({ "a.ts": "2\n" });
  assert.deepEqual([await runs(), await runs()], ["1", "1"]);
  box.script("tsc", `echo v2 >> ${box.folder}/ran; echo 'a.ts(1,1): error TS1: old'; exit 2`);
  assert.equal(await runs(), "3");
  box.write({ "a.ts": "3\n" });
  assert.equal(await runs(), "4", "the base is run once");
});

Deno.test("a gate that rewrites a file gets one rerun, and one that keeps doing so could not run", async () => {
  using once = await custom({ command: "echo fixed > a.txt; echo log > report.log" });
  once.write({ "b.txt": "b\n" });
  const { tree } = (await check(once, 0)).json;
  assert.equal(await once.sh("git add a.txt b.txt; git write-tree"), tree);

  using always = await custom({ command: "echo more >> a.txt" });
  always.write({ "b.txt": "b\n" });
  assert.match(gate(await check(always, 3), "tree").coverage.join(), /a.txt changed/);
});

Deno.test("nothing is kept under a tree that changed while the gates ran", async () => {
  using box = await Sandbox.repo({ "tsconfig.json": "{}", "a.ts": "1\n" });
  box.script(
    "tsc",
    `[ -e ${box.folder}/once ] || { touch ${box.folder}/once; echo 3 > a.ts; }
    if grep -q bad a.ts; then echo 'a.ts(1,1): error TS1: bad'; exit 2; fi`,
  );
  box.write({ "a.ts": "bad\n" });
  await check(box, 0);
  box.write({ "a.ts": "bad\n" });
  await check(box, 1);
});

Deno.test("a gate by exit status blocks on what is new, and asks about what already failed", async () => {
  using box = await custom({ command: "! grep -Hn TODO {files}", files: "**/*.txt" });
  const odd = "it's $(touch pwned) é.txt";
  box.write({ [odd]: "TODO\n", "-n.txt": "fine\n" });
  assert.equal((await gateIn(box, "own")).code, 1);
  assert.equal(await box.sh("ls | grep -c pwned"), "1");
  await box.commit({ "a.txt": "TODO one\n" });
  box.write({ "a.txt": "first\nTODO one\n" });
  const old = await gateIn(box, "own");
  assert.deepEqual([old.code, old.gate.findings.map(({ question }) => question)], [0, [true]]);
  box.write({ "a.txt": "TODO one\nTODO two\n" });
  assert.ok((await gateIn(box, "own")).places.includes("a.txt:2 own"));
});

Deno.test("a JUnit gate names its failures, and a stale or cut report is no pass", async () => {
  const report = (body: string) =>
    `<testsuite><testcase name="t" file="a.txt" line="1">${body}</testcase></testsuite>`;
  using box = await custom(
    { command: "sh run.sh", format: "JUnit", report: "out/junit.xml" },
    { ".gitignore": "out\n", "run.sh": `mkdir -p out; echo '${report("")}' > out/junit.xml` },
  );
  box.write({ "a.txt": "b\n" });
  assert.equal((await gateIn(box, "own")).code, 0);
  const scripts = {
    "true": ":0 tool-broken",
    "echo '<testsuite><testcase name=\"t\"/>' > out/junit.xml": ":0 tool-broken",
    [`echo '${report("<failure/>")}' > out/junit.xml`]: "a.txt:1 test-failure",
  };
  for (const [script, place] of Object.entries(scripts)) {
    box.write({ "run.sh": script });
    assert.deepEqual((await gateIn(box, "own")).places, [place]);
  }
});

Deno.test("a name that means nothing is refused", async () => {
  using box = await Sandbox.repo();
  assert.match((await box.expect(2, "gate", "ruf")).stderr, /no gate "ruf"[^]*gate list/);
  await box.commit(config({ tools: { ruf: true } }));
  assert.match((await box.expect(2, "gate", "list")).stderr, /no tool "ruf"[^]*ruff/);
});

Deno.test("gate list says what runs and why, what is missing, and how to install it", async () => {
  using box = await Sandbox.repo({
    "web/deno.json": "{}",
    "web/a.ts": "",
    "api/pyproject.toml": "[tool.mypy]\n",
    "api/poetry.lock": "",
    "api/a.py": "",
  });
  const { stdout } = await box.expect(0, "gate", "list");
  assert.match(stdout, /^Runs[^]*deno-lint:web +lint +part of Deno, by web\/deno.json/);
  assert.match(
    stdout,
    /not installed.*\n +mypy:api .* api\/pyproject.toml +poetry add -G dev mypy/,
  );
  assert.match(stdout, /Does not run[^]*ruff +lint +not configured/);
});

Deno.test("a gate by exit status reports each fault once, with the rest of its output", async () => {
  using box = await custom({ command: "! grep -Hn BAD {files} || { echo see RULES; exit 1; }" });
  box.write({ "a b.txt": "BAD\n" });
  const { gate, places } = await gateIn(box, "own");
  assert.deepEqual(places, ["a b.txt:1 own"]);
  assert.match(gate.findings[0]?.detail ?? "", /see RULES/);
});

Deno.test("a JUnit gate that stops running its tests is no pass", async () => {
  const run = (cases: string) => ({ "run.sh": `echo '<testsuite>${cases}</testsuite>'` });
  using box = await custom({ command: "sh run.sh", format: "junit" }, run('<testcase name="t"/>'));
  for (const cases of ["", '<testcase name="t"><skipped/></testcase>']) {
    box.write(run(cases));
    assert.deepEqual((await gateIn(box, "own")).places, [":0 tool-broken"]);
  }
});

Deno.test("a type checker that stops at an old fault is no pass, and repairing that is no fault", async () => {
  const checkers = {
    mypy: ["mypy.ini", "py", "old.py:1:1: error: Invalid syntax  [syntax]", "b.py:1:1: error: Bad"],
    tsc: ["tsconfig.json", "ts", "old.ts(1,1): error TS1005: ';'", "b.ts(1,1): error TS2322: Bad"],
  };
  for (const [name, [file, ext, stop, hidden]] of Object.entries(checkers)) {
    using box = await Sandbox.repo({
      [file]: name === "mypy" ? "[mypy]\n" : "{}",
      [`old.${ext}`]: "broken\n",
      [`b.${ext}`]: "b = 1\n",
    });
    box.script(
      name,
      `grep -q broken old.* && { echo "${stop}"; exit 2; }; echo "${hidden}"; exit 1`,
    );
    box.write({ [`a.${ext}`]: "a = 1\n" });
    const { code, gate } = await gateIn(box, name);
    assert.equal(code, 3, name);
    assert.match(gate.coverage.join(), /stops at old.\w+:1 .*Fix: /);
    box.write({ [`old.${ext}`]: "old = 1\n" });
    assert.equal((await gateIn(box, name)).code, 0, name);
  }
});

Deno.test("deno check goes on past an old file that does not parse", async () => {
  using box = await Sandbox.repo({ "deno.json": "{}", "old.ts": "const a = (;\n" });
  box.write({ "a.ts": "export const a: number = 1;\n" });
  assert.equal((await gateIn(box, "deno-check")).code, 0);
  box.write({ "a.ts": 'export const a: number = "";\n', "b.ts": "const b = (;\n" });
  assert.deepEqual((await gateIn(box, "deno-check")).places.sort(), [
    "a.ts:1 TS2322",
    "b.ts:1 syntax",
  ]);
});

Deno.test("the list has the integrity gates, and offers to install only what is missing", async () => {
  using box = await Sandbox.repo({
    "package.json": "{}",
    "a.js": "",
    ...config({ tools: { eslint: true } }),
  });
  const { gates } = (await box.expect(0, "gate", "list", "--json")).json;
  const row = (name: string) => gates.find(({ gate }) => gate === name);
  assert.deepEqual(
    ["mapping", "silencing", "special-casing", "mutation"].map((name) => row(name).state),
    ["runs", "runs", "runs", "off"],
  );
  assert.deepEqual([row("deno-lint").install, row("eslint").install], ["", "npm add -D eslint"]);
});

Deno.test("mypy is given packages without an __init__.py, and the gate names what it is not given", async () => {
  using box = await Sandbox.repo({ "mypy.ini": "[mypy]\n", "main.py": "from app import a\n" });
  box.script("mypy", `echo "$@" > ${box.folder}/given`);
  box.write({ "app/a.py": "a = 1\n", "loose/b.py": "b = 1\n", "tests/c.py": "c = 1\n" });
  const { gate } = await gateIn(box, "mypy");
  assert.match(box.read("../given"), /--explicit-package-bases main.py app$/m);
  assert.match(gate.coverage.join(), /not examined unless imported: loose\/b.py\. /);
});

Deno.test("a pre-commit hook adopts ruff, with quotes or a comment too", async () => {
  using box = await Sandbox.repo({ ".pre-commit-config.yaml": '- id: "ruff"  # lints\n' });
  box.write({ "a.py": "a = 1\n" });
  assert.equal((await gateIn(box, "ruff")).code, 3);
});
