import type { TestRunner } from "../../tests/run.ts";
import type { Language } from "../../tool.ts";
import {
  GRADLE_BUILDS,
  GRADLE_SETTINGS,
  gradleBuild,
  javaLinks,
  mavenBuild,
  wrapperOr,
} from "./project.ts";

const mavenTest: TestRunner = {
  name: "maven-test",
  program: wrapperOr("mvnw", "mvn"),
  install: "install Maven from https://maven.apache.org",
  adopted: mavenBuild,
  run: async (call) => (await import("./maven.ts")).runMavenTests(call),
};

const gradleTest: TestRunner = {
  name: "gradle-test",
  program: wrapperOr("gradlew", "gradle"),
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
  tools: [],
  runners: [mavenTest, gradleTest],
};

export default java;
