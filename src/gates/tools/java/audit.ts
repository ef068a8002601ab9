import { join } from "pathe";
import { readText } from "../../../system/files.ts";
import { which } from "../../../system/which.ts";
import type { Issue, Tool } from "../../tool.ts";
import { belowHigh, vulnerability } from "../security/vulnerability.ts";
import { buildFileWith, GRADLE_BUILDS, gradleBuild, maven, mavenBuild } from "./project.ts";

interface Report {
  dependencies: {
    fileName: string;
    packages?: { id: string }[];
    vulnerabilities?: { name: string; severity?: string; description?: string }[];
  }[];
}

export const dependencyCheckIssues = (text: string, file: string): Issue[] =>
  (JSON.parse(text) as Report).dependencies.flatMap((
    { fileName, packages, vulnerabilities = [] },
  ) =>
    vulnerabilities.map(({ name: id, severity, description: title }) => {
      const name = packages?.[0]?.id.replace(/^pkg:\w+\/|@.*/g, "") ?? fileName;
      return vulnerability({ file, id, name, title, minor: belowHigh(severity) });
    })
  );

export const DEPENDENCY_CHECK = "org.owasp:dependency-check-maven";
export const DEPENDENCY_CHECK_VERSION = "12.1.9";

/** The command-line scanner sees only jars on disk, so a Maven build uses the plugin. */
export const dependencyCheck: Tool = {
  name: "dependency-check",
  kind: "security",
  scope: "project",
  files: /(^|\/)(pom\.xml|build\.gradle(\.kts)?|gradle\.lockfile|libs\.versions\.toml)$|\.jar$/,
  program(site) {
    const scanner = which("dependency-check") ?? which("dependency-check.sh");
    return mavenBuild(site) ? maven(site) : scanner ? [scanner] : undefined;
  },
  install: "install Maven, or for another build put OWASP dependency-check on PATH",
  network: true,
  narrow: true,
  unverified: true,
  timeoutSeconds: 1800,
  adopted: (site) => mavenBuild(site) ?? gradleBuild(site),
  args(call) {
    if (!mavenBuild(call)) return ["--scan", ".", "--format", "JSON", "--out", call.temp];
    const version = buildFileWith(call, /dependency-check-maven/)
      ? ""
      : `:${DEPENDENCY_CHECK_VERSION}`;
    return [
      ...["--batch-mode", "-Dformats=JSON", `-Dodc.outputDirectory=${call.temp}`],
      ...["-DversionCheckEnabled=false", `${DEPENDENCY_CHECK}${version}:aggregate`],
    ];
  },
  parse(_, call) {
    const manifest = ["pom.xml", ...GRADLE_BUILDS].find((name) => call.read(name) !== undefined);
    const text = readText(join(call.temp, "dependency-check-report.json"));
    return text === undefined ? undefined : dependencyCheckIssues(text, manifest ?? "");
  },
};
