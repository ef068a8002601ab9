import assert from "node:assert/strict";
import { type Files, Sandbox } from "../../../testing/sandbox.ts";
import { outcomes, testRunIn } from "../../../testing/test-runs.ts";
import { buildGradle, pom, useToolchains } from "../../../testing/toolchains.ts";

const MAIN = "lib/src/main/java/ex/Calc.java";
const TEST = "app/src/test/java/ex/CalcTest.java";
const OWN = "lib/src/test/java/ex/OwnTest.java";
const CALC = `package ex;
public class Calc {
  public static int sign(int n) {
    if (n < 0) {
      return -1;
    }
    return 1;
  }
}
`;
const tests = (name: string, body: string) =>
  `package ex;\nimport org.junit.jupiter.api.*;\nclass ${name} {\n${body}\n}\n`;

const LIB =
  "<dependency><groupId>example</groupId><artifactId>lib</artifactId><version>1</version></dependency>";

const BUILDS: Record<"maven" | "gradle", Files> = {
  maven: {
    "pom.xml": pom({
      project: "<packaging>pom</packaging>" +
        "<modules><module>lib</module><module>app</module><module>other</module></modules>",
    }),
    "lib/pom.xml": pom({ name: "lib" }),
    "app/pom.xml": pom({ name: "app", dependencies: LIB }),
    "other/pom.xml": pom({ name: "other" }),
  },
  gradle: {
    "settings.gradle": "include 'lib', 'app', 'other'\n",
    "lib/build.gradle": buildGradle(),
    "app/build.gradle": buildGradle("dependencies { implementation project(':lib') }\n"),
    "other/build.gradle": buildGradle(),
  },
};

for (const tool of ["maven", "gradle"] as const) {
  Deno.test(`${tool} reports fresh outcomes and lines, for a changed module and its dependents`, async () => {
    using box = await Sandbox.repo({
      ...BUILDS[tool],
      ".gitignore": "target\nbuild\n.gradle\n",
      [MAIN]: CALC,
      [OWN]: tests("OwnTest", "@Test void signs() { Assertions.assertEquals(1, Calc.sign(1)); }"),
      [TEST]: tests(
        "CalcTest",
        `@Test @DisplayName("a name") void wrong() { Assertions.assertEquals(2, Calc.sign(1)); }
@Test @Disabled void off() {}
@Nested class Inner { @Test void deep() {} }`,
      ),
      "other/src/test/java/ex/OtherTest.java": tests("OtherTest", "@Test void other() {}"),
    }, "my repo");
    await useToolchains(box, tool);
    box.write({ [MAIN]: `${CALC}// more\n` });
    const run = await testRunIn(box, { coverage: [MAIN] });
    assert.deepEqual([run.complete, run.errors], [true, []], run.problem);
    assert.deepEqual(outcomes(run), {
      [`${OWN}::OwnTest::signs`]: "passed",
      [`${TEST}::CalcTest::wrong`]: "failed",
      [`${TEST}::CalcTest::off`]: "skipped",
      [`${TEST}::CalcTest::Inner::deep`]: "passed",
    });
    assert.deepEqual(run.coverage?.[MAIN], { covered: [4, 7], missed: [2, 5] });

    // The same size and time, and the other class's report is still on disk.
    await box.sh(`sed 's/return 1/return 2/' ${MAIN} > new; touch -r ${MAIN} new; mv new ${MAIN}`);
    const only = run.tests.filter(({ file }) => file === OWN);
    assert.deepEqual(outcomes(await testRunIn(box, { only })), { [only[0].id]: "failed" });

    box.write({ [MAIN]: CALC.replace("return 1", "System.exit(0); return 1") });
    assert.equal((await testRunIn(box, { only })).complete, false);

    box.write({ [MAIN]: CALC.replace("return 1", "return missing") });
    const broken = await testRunIn(box);
    assert.deepEqual([broken.complete, broken.errors.map(({ file }) => file)], [true, [MAIN]]);
  });
}
