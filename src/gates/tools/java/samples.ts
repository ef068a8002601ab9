import type { Sample } from "../../../testing/samples.ts";
import type { Files } from "../../../testing/sandbox.ts";
import { equipWith } from "../../../testing/scanners.ts";
import {
  buildGradle,
  CHECKSTYLE_PLUGIN,
  CHECKSTYLE_XML,
  pom,
  type ToolchainName,
} from "../../../testing/toolchains.ts";

const FILE = "src/main/java/ex/core/Calc.java";
const ADD = `package ex.core;

public class Calc {
  public static int add(int a, int b) {
    return a + b;
  }
}
`;
const NOTE = "// Sums.\n";

const TEST = {
  "src/test/java/CalcTest.java": `class CalcTest {
  @org.junit.jupiter.api.Test void adds() { assert ex.core.Calc.add(1, 2) == 3; }
}
`,
};

function sample(
  tool: string,
  toolchain: ToolchainName,
  more: Files,
  faulty: string,
  finding: RegExp,
): Sample {
  return {
    tool,
    equip: equipWith(tool, toolchain),
    base: { ".gitignore": "target\nbuild\n.gradle\n", [FILE]: ADD, ...more },
    clean: { [FILE]: NOTE + ADD },
    faulty: { [FILE]: faulty },
    finding,
    // Each start of a build tool takes seconds, and old faults are judged alike for all tools.
    ...toolchain === "java" && { later: { [FILE]: NOTE + faulty } },
  };
}

const importing = (name: string) => ADD.replace("\n\n", `\n\nimport ${name};\n\n`);
const [STAR, STAR_FOUND] = [importing("java.util.*"), /Calc.java:3 AvoidStarImport/];
const [WRONG, FAILED] = [ADD.replace("+", "-"), /CalcTest.java:2 test-failure/];

const samples: Sample[] = [
  sample("google-java-format", "java", {}, ADD.replace(" + ", "+"), /Calc.java:0 format/),
  sample("checkstyle", "java", { "checkstyle.xml": CHECKSTYLE_XML }, STAR, STAR_FOUND),
  sample(
    "checkstyle",
    "maven",
    { "pom.xml": pom({ plugins: CHECKSTYLE_PLUGIN }), "checkstyle.xml": CHECKSTYLE_XML },
    STAR,
    STAR_FOUND,
  ),
  sample(
    "checkstyle",
    "gradle",
    {
      "build.gradle": buildGradle("apply plugin: 'checkstyle'\n"),
      "config/checkstyle/checkstyle.xml": CHECKSTYLE_XML,
    },
    STAR,
    STAR_FOUND,
  ),
  sample(
    "package-cycles",
    "java",
    {
      "src/main/java/ex/web/Page.java":
        "package ex.web;\nimport ex.core.Calc;\npublic class Page {}\n",
    },
    importing("ex.web.Page"),
    /Calc.java:3 cyclic-dependency/,
  ),
  sample("maven-test", "maven", { "pom.xml": pom(), ...TEST }, WRONG, FAILED),
  sample("gradle-test", "gradle", { "build.gradle": buildGradle(), ...TEST }, WRONG, FAILED),
];

export default samples;
