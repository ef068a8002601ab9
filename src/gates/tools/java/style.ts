import { join } from "pathe";
import type { RunResult } from "../../../system/process.ts";
import { lines } from "../../../system/text.ts";
import { noReport } from "../../call.ts";
import { issuesByLine, unformatted } from "../../formats/lines.ts";
import { configured, folderOf, scripted, type Site } from "../../site.ts";
import type { Call, Issue, Tool } from "../../tool.ts";
import {
  buildFileWith,
  gradle,
  GRADLE_BUILDS,
  gradleBuild,
  maven,
  mavenBuild,
  oneBuildAtATime,
  pomAt,
  programOrJar,
  texts,
} from "./project.ts";

const formatter = programOrJar("google-java-format", "GOOGLE_JAVA_FORMAT_JAR");
const style = (site: Site) => buildFileWith(site, /<style>aosp<|\.aosp\(\)/i) ? ["--aosp"] : [];

export const googleJavaFormat: Tool = {
  name: "google-java-format",
  kind: "format",
  scope: "file",
  files: /\.java$/,
  program: formatter,
  install: "put google-java-format on PATH, or set GOOGLE_JAVA_FORMAT_JAR to its all-deps jar",
  adopted: (site) =>
    scripted(site, /google-java-format/) ??
      (formatter() && { why: "installed, if it leaves the base unchanged", tentative: true }),
  args: (call) => [...style(call), "--dry-run", ...call.files],
  parse: ({ stdout, stderr }) => [
    ...lines(stdout).filter(Boolean).map((file) => unformatted(file)),
    ...issuesByLine(stderr, /^(?<file>.+\.java):(?<line>\d+):\d+: error: (?<message>.+)/, "syntax"),
  ],
  stdin: (file, call) => [...style(call), `--assume-filename=${file}`, "-"],
  fix: (file, site) => [...style(site), "--replace", file],
};

const CONFIGS = ["checkstyle.xml", "config/checkstyle/checkstyle.xml", "config/checkstyle.xml"];
const standalone = programOrJar("checkstyle", "CHECKSTYLE_JAR");
const GRADLE_PLUGIN =
  /^\s*(plugins\s*\{\s*)?((id|apply)\b.*["']checkstyle["']|`?checkstyle`?\s*(\}|$))/m;

/** The goal that runs the nearest POM's own rules. Without rules, the plugin applies Sun's. */
function mavenGoal(site: Site): string | undefined {
  const plugin = site.upward.map((dir) =>
    pomAt(site, dir).replace(/<(reporting|profiles)>[^]*?<\/\1>/g, "")
  )
    .flatMap((pom) => texts(pom, "plugin"))
    .find((xml) =>
      xml.includes("maven-checkstyle-plugin") && /<(configLocation|checkstyleRules)>/.test(xml)
    );
  if (!plugin || !mavenBuild(site)) return undefined;
  const execution = texts(plugin, "execution").find((xml) => xml.includes("<configuration>"));
  return execution
    ? `checkstyle:check@${texts(execution, "id")[0] ?? "default"}`
    : "checkstyle:check";
}

const inGradle = (site: Site) => site.findUp(GRADLE_BUILDS, GRADLE_PLUGIN);

const VIOLATION =
  /\[(?<level>ERROR|WARN|INFO)\] (?<file>\/.+?):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.+) \[(?<rule>\w+)\]$/;

function violations(output: RunResult, finished: boolean): Issue[] {
  const issues = issuesByLine(`${output.stdout}\n${output.stderr}`, VIOLATION, "checkstyle");
  if (!finished && issues.length === 0) throw noReport("checkstyle", output);
  return [...new Map(issues.map((issue) => [JSON.stringify(issue), issue])).values()];
}

async function check(call: Call): Promise<Issue[]> {
  const goal = mavenGoal(call);
  if (goal) {
    const flags = ["-Dcheckstyle.consoleOutput=true", "-Dcheckstyle.failOnViolation=false"];
    const output = await call.exec(["--batch-mode", "--fail-at-end", ...flags, goal]);
    const strict = buildFileWith(call, /<violationSeverity>\s*warning/) !== undefined;
    return violations(output, output.code === 0)
      .map((issue) => ({ ...issue, warning: issue.warning && !strict }));
  }
  if (inGradle(call)) {
    const args = ["--console=plain", "--continue", "checkstyleMain", "checkstyleTest"];
    const output = await oneBuildAtATime(call, () => call.exec(args));
    // The tests' gate reports a compile error.
    return violations(output, output.code === 0 || output.stderr.includes("Compilation failed"));
  }
  if (call.files.length === 0) return [];
  const config = call.findUp(CONFIGS);
  const output = await call.exec([
    ...config ? ["-c", join(call.root, config)] : [],
    ...call.files,
  ], { env: { JAVA_TOOL_OPTIONS: `"-Dconfig_loc=${join(call.root, folderOf(config ?? ""))}"` } });
  return violations(output, output.code === 0);
}

/** It runs through the build's plugin where there is one, and so at the project's own version. */
export const checkstyle: Tool = {
  name: "checkstyle",
  kind: "lint",
  scope: "project",
  files: /\.java$/,
  program: (site) => mavenGoal(site) ? maven(site) : inGradle(site) ? gradle(site) : standalone(),
  install: "add the Checkstyle plugin to the build, or set CHECKSTYLE_JAR to its all-in-one jar",
  configs: ["checkstyle.xml", "checkstyle-suppressions.xml", "suppressions.xml"],
  adopted(site) {
    if (mavenGoal(site)) return { ...mavenBuild(site), why: "a plugin of the Maven build" };
    if (inGradle(site)) return { ...gradleBuild(site), why: "a plugin of the Gradle build" };
    return configured(site, CONFIGS);
  },
  examine: check,
};
