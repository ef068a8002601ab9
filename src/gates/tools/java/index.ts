import type { TestRunner } from "../../tests/run.ts";
import type { Language, Tool } from "../../tool.ts";
import { dependencyCheck } from "./audit.ts";
import {
  gradle,
  GRADLE_BUILDS,
  GRADLE_SETTINGS,
  gradleBuild,
  javaLinks,
  maven,
  mavenBuild,
} from "./project.ts";
import { checkstyle, googleJavaFormat } from "./style.ts";

const packageCycles: Tool = {
  name: "package-cycles",
  kind: "architecture",
  scope: "project",
  files: /\.java$/,
  comparesBase: true,
  narrow: true,
  adopted: () => ({ why: "built in" }),
  examine: async (call) => (await import("./cycles.ts")).packageCycles(call),
};

const mavenTest: TestRunner = {
  name: "maven-test",
  program: maven,
  install: "install Maven from https://maven.apache.org",
  adopted: mavenBuild,
  run: async (call) => (await import("./maven.ts")).runMavenTests(call),
};

const gradleTest: TestRunner = {
  name: "gradle-test",
  program: gradle,
  install: "install Gradle from https://gradle.org, or commit its wrapper",
  adopted: gradleBuild,
  run: async (call) => (await import("./gradle.ts")).runGradleTests(call),
};

const java: Language = {
  name: "Java",
  sources: /\.(java|kt)$/,
  markers: ["pom.xml", ...GRADLE_BUILDS, ...GRADLE_SETTINGS],
  inputs: /(^|\/)((settings|build)\.gradle(\.kts)?|gradle\.(properties|lockfile))$/,
  tests: /(^|\/)src\/(test|\w+Test)\/.*\.(java|kt|groovy)$|(^|\/)tests?\/.*Test\w*\.java$/,
  harness:
    /(^|\/)(pom\.xml|[^/]+\.gradle(\.kts)?|gradle\.properties|mvnw|gradlew|testng\.xml|\.mvn\/\w+\.(config|xml))$|(^|\/)src\/test\/resources\/|(^|\/)junit-platform\.properties$/,
  links: javaLinks,
  tools: [googleJavaFormat, checkstyle, packageCycles, dependencyCheck],
  runners: [mavenTest, gradleTest],
};

export default java;
