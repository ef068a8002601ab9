import { dirname, join } from "pathe";
import { JACOCO_VERSION } from "../gates/tools/java/maven.ts";
import { remove, writeAtomic } from "../system/files.ts";
import { shellCommand } from "../system/text.ts";
import { which } from "../system/which.ts";
import { condaBin, installed, installStep, TOOL_CACHE } from "./installs.ts";
import type { Files, Sandbox } from "./sandbox.ts";

export const GO_MOD = "module example.com/calc\n\ngo 1.22\n";

export const cargoToml = (name = "calc", more = ""): string =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}`;

const JUNIT = "5.14.5";

const plugin = (name: string, version: string, more = "") =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>${more}</plugin>`;

/** A POM with JUnit 5 that the `maven` toolchain can build offline. The options are XML. */
export const pom = (
  { name = "calc", project = "", dependencies = "", surefire = "", plugins = "" } = {},
): string =>
  `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>${name}</artifactId>
  <version>1</version>
  ${project}
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>${JUNIT}</version><scope>test</scope></dependency>
    ${dependencies}
  </dependencies>
  <build><plugins>
    ${plugin("resources", "3.3.1")}
    ${plugin("compiler", "3.13.0")}
    ${plugin("surefire", "3.5.4", `<configuration>${surefire}</configuration>`)}
    ${plugins}
  </plugins></build>
</project>
`;

/** A build.gradle with JUnit 5 that the `gradle` toolchain can build offline. */
export const buildGradle = (more = ""): string =>
  `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:${JUNIT}'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
${more}`;

export const CHECKSTYLE_PLUGIN = plugin(
  "checkstyle",
  "3.6.0",
  "<configuration><configLocation>checkstyle.xml</configLocation></configuration>",
);

export const CHECKSTYLE_XML = `<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker"><module name="TreeWalker"><module name="AvoidStarImport"/></module></module>
`;

const WARM_UP: Files = {
  "src/main/java/A.java": "class A {}\n",
  "src/test/java/ATest.java": "class ATest { @org.junit.jupiter.api.Test void runs() {} }\n",
};

/** Builds a small project once, so that its dependencies are in the cache. */
async function warmUp(folder: string, files: Files, argv: string[], env = {}) {
  const cwd = join(folder, "warm-up");
  for (const [name, text] of Object.entries({ ...WARM_UP, ...files })) {
    writeAtomic(join(cwd, name), text);
  }
  await installStep(argv, { cwd, env });
  remove(cwd);
}

const writeOffline = (path: string, argv: string[]) =>
  writeAtomic(path, `#!/bin/sh\nexec ${shellCommand(argv)} --offline "$@"\n`, 0o755);

/** Short runs are quicker without the optimising compiler. */
const QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto";

function real(name: string): string {
  const path = which(name);
  if (!path) throw new Error(`${name} must be on PATH for the tests with real tools`);
  return path;
}

const ask = (...argv: string[]) => installStep(argv, { cwd: "/" });
export const javaHome = () =>
  Deno.env.get("JAVA_HOME") ?? dirname(dirname(Deno.realPathSync(real("java"))));

interface Toolchain {
  path: string[];
  env?: Record<string, string>;
}

const TOOLCHAINS = {
  go: async () => ({
    path: [join(await ask(real("go"), "env", "GOROOT"), "bin")],
    env: {
      GOCACHE: join(TOOL_CACHE, "go-build"),
      GOPROXY: "off",
      GOTOOLCHAIN: "local",
      GOFLAGS: "-buildvcs=false",
    },
  }),
  rust: async () => ({
    path: [join(await ask(real("rustc"), "--print=sysroot"), "bin")],
    env: { CARGO_NET_OFFLINE: "true" },
  }),
  /** Line coverage for Rust, which needs the tools of the compiler's own LLVM. */
  llvm: async () => {
    const major = /LLVM version: (\d+)/.exec(await ask(real("rustc"), "-vV"))?.[1];
    return { path: [await condaBin(`llvm-tools=${major}`)] };
  },
  nextest: async () => ({ path: [await condaBin("cargo-nextest=0.9.132")] }),
  java: () => ({ path: [join(javaHome(), "bin")], env: { JAVA_HOME: javaHome() } }),
  maven: async () => {
    const jacoco = `org.jacoco:jacoco-maven-plugin:${JACOCO_VERSION}`;
    const files = {
      "pom.xml": pom({ plugins: CHECKSTYLE_PLUGIN }),
      "checkstyle.xml": CHECKSTYLE_XML,
    };
    const folder = await installed("maven", [files, jacoco, real("mvn")], async (folder) => {
      const mvn = [real("mvn"), `-Dmaven.repo.local=${folder}/repository`];
      const goals = [`${jacoco}:prepare-agent`, "test", `${jacoco}:report`, "checkstyle:check"];
      await warmUp(folder, files, [...mvn, "-B", ...goals]);
      writeOffline(join(folder, "bin/mvn"), mvn);
    });
    return { path: [join(folder, "bin")], env: { JAVA_HOME: javaHome(), MAVEN_OPTS: QUICK_JVM } };
  },
  gradle: async () => {
    const gradle = join(await condaBin("gradle=9.3.1"), "gradle");
    const env = (folder: string) => ({ JAVA_HOME: javaHome(), GRADLE_USER_HOME: folder });
    const files = {
      "build.gradle": buildGradle("apply plugin: 'jacoco'\napply plugin: 'checkstyle'\n"),
      "config/checkstyle/checkstyle.xml": CHECKSTYLE_XML,
    };
    const folder = await installed("gradle", [gradle, files], async (folder) => {
      // The daemon is shared by the tests, and ends by itself soon after them.
      writeAtomic(
        join(folder, "gradle.properties"),
        `org.gradle.daemon.idletimeout=30000\norg.gradle.jvmargs=${QUICK_JVM} -Djava.io.tmpdir=/tmp\n`,
      );
      await warmUp(folder, files, [gradle, "check", "jacocoTestReport"], env(folder));
      writeOffline(join(folder, "bin/gradle"), [gradle]);
    });
    return { path: [join(folder, "bin")], env: env(folder) };
  },
} satisfies Record<string, () => Toolchain | Promise<Toolchain>>;

export type ToolchainName = keyof typeof TOOLCHAINS;

const prepared = new Map<ToolchainName, Promise<Toolchain>>();

/** Puts folders on a sandbox's PATH, after its own scripts. */
export function addToPath(box: Sandbox, folders: readonly string[]): void {
  const [own, ...rest] = box.env.PATH?.split(":") ?? [];
  box.env.PATH = [own, ...folders, ...rest].join(":");
}

/** Gives a sandbox real toolchains. They work offline, from warm caches outside the checkout. */
export async function useToolchains(box: Sandbox, ...names: ToolchainName[]): Promise<void> {
  for (const name of names) {
    if (!prepared.has(name)) prepared.set(name, Promise.resolve(TOOLCHAINS[name]()));
    const { path = [], env } = await prepared.get(name) ?? {};
    addToPath(box, path);
    Object.assign(box.env, env);
  }
}
