import assert from "node:assert/strict";
import { dependencyCheckIssues } from "./audit.ts";
import { newCycles, packageGraph } from "./cycles.ts";

/** One file for each entry, in the package that is named by its first letter. */
const graph = (files: Record<string, string>) =>
  packageGraph(
    Object.entries(files).map(([file, body]) => [file, `package ex.${file[0]};\n${body}`]),
  );

const cycles = (base: Record<string, string>, change: Record<string, string>) =>
  newCycles(
    graph({ ...base, ...change }),
    new Set(Object.keys(change)),
    () => Promise.resolve(graph(base)),
  );

const CHAIN = { a: "import ex.b.B;", b: "import static ex.c.C.run;", c: "" };

Deno.test("the use that closes a package cycle is reported, with the whole cycle", async () => {
  for (const use of ["import ex.a.A;", "import ex.a.*;", "class C { ex.a.A field; }"]) {
    const [issue, ...rest] = await cycles(CHAIN, { c: `/* two\nlines */\n${use}` });
    assert.deepEqual([issue.file, issue.line, rest], ["c", 4, []]);
    assert.match(issue.message, /ex.c > ex.a > ex.b > ex.c/);
  }
});

Deno.test("comments, strings and further uses inside an old cycle close none", async () => {
  assert.deepEqual(await cycles(CHAIN, { c: '// ex.a.A\nString s = "ex.a.A";' }), []);
  const cyclic = { ...CHAIN, c: "import ex.a.A;" };
  assert.deepEqual(await cycles(cyclic, { c2: "import ex.a.A; import ex.b.B;" }), []);
  assert.equal(
    (await cycles({ ...cyclic, d: "import ex.a.A;" }, { a2: "import ex.d.D;" })).length,
    1,
  );
});

Deno.test("dependency-check's report blocks from high severity up, and names no version", () => {
  const vulnerabilities = [{ name: "CVE-1", severity: "CRITICAL" }, {
    name: "CVE-2",
    severity: "MEDIUM",
  }];
  const dependencies = [
    { fileName: "clean.jar" },
    { fileName: "dep-1.1.jar", packages: [{ id: "pkg:maven/ex/dep@1.1" }], vulnerabilities },
  ];
  const issues = dependencyCheckIssues(JSON.stringify({ dependencies }), "pom.xml");
  assert.deepEqual(issues.map(({ message, warning }) => [message.trim(), warning]), [
    ["ex/dep is affected by CVE-1", false],
    ["ex/dep is affected by CVE-2", true],
  ]);
});
