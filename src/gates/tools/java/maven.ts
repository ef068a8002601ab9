import { basename, dirname, join, relative } from "pathe";
import { listDirectory, readText, remove, signature } from "../../../system/files.ts";
import { junitCases } from "../../formats/junit.ts";
import { isWithin } from "../../site.ts";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { incrementally, sourcesUnder } from "../builds.ts";
import { classesOf, compileErrors, jacocoCoverage, testPlacer } from "./reports.ts";

export const JACOCO_VERSION = "0.8.16";
const CUT_SHORT =
  /terminated without properly saying goodbye|There was (an error|a timeout) in the fork/;

/** Surefire's and JaCoCo's reports under a module's `target`. Their place cannot be set from outside. */
function reportsIn(folder: string, depth = 3): string[] {
  return listDirectory(folder).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    if (!isDirectory) return /^(TEST-.*|jacoco)\.xml$/.test(name) ? [path] : [];
    return depth > 1 && !/classes$|^generated/.test(name) ? reportsIn(path, depth - 1) : [];
  });
}

function goals(call: TestCall, modules: string[], measure: boolean): string[] {
  const own = modules.some((dir) =>
    readText(join(dir, "pom.xml"))?.includes("jacoco-maven-plugin")
  );
  const jacoco = `org.jacoco:jacoco-maven-plugin${own ? "" : `:${JACOCO_VERSION}`}`;
  const counts = join(call.temp, "jacoco.exec");
  return [
    ...["--batch-mode", "--fail-at-end", "-Dmaven.test.failure.ignore=true"],
    ...["-Dsurefire.rerunFailingTestsCount=0", "-Dmaven.build.cache.enabled=false"],
    ...call.folders.length > 0 ? [`--projects=${call.folders.join()}`, "--also-make"] : [],
    ...call.only
      ? [
        `-Dtest=${classesOf(call.only).flatMap((name) => [name, `${name}$*`]).join()}`,
        ...["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"],
      ]
      : [],
    ...measure
      ? [
        ...[`-Djacoco.destFile=${counts}`, `-Djacoco.dataFile=${counts}`, "-Djacoco.formats=XML"],
        ...[`${jacoco}:prepare-agent`, "test", `${jacoco}:report`],
      ]
      : ["test"],
  ];
}

async function run(call: TestCall, modules: string[], measure: boolean): Promise<TestReport> {
  const reportsOf = (dir: string) => reportsIn(join(dir, "target"));
  const old = new Map(modules.flatMap(reportsOf).map((path) => [path, signature(path)]));
  const { code, stdout, stderr } = await call.exec(goals(call, modules, measure));
  const log = stdout + stderr;
  if (measure && code !== 0 && /^\[ERROR\].*jacoco/m.test(log)) return run(call, modules, false);

  const errors = code === 0 ? [] : compileErrors(log);
  const quiet = /(^|\s)(-q|--quiet)\b/.test(call.read(".mvn/maven.config") ?? "");
  const ended = quiet ? code === 0 : /\] BUILD SUCCESS\s*$/m.test(log);
  const report: TestReport = { tests: [], errors, complete: ended || errors.length > 0 };
  const measured = [];
  for (const dir of modules) {
    const fresh = reportsOf(dir).filter((path) => old.get(path) !== signature(path)).sort();
    const place = fresh.length > 0 ? testPlacer(dir) : undefined;
    for (const path of fresh) {
      const xml = readText(path) ?? "";
      if (basename(path) === "jacoco.xml") measured.push({ dir, xml });
      else if (place) {
        report.tests.push(
          ...junitCases(xml).map((test) => {
            const suite = test.suites.at(-1) ?? "";
            const className = /^[\w$]+(\.[\w$]+)+$/.test(test.classname) ? test.classname : suite;
            const message = test.retried ? "it passed only when it was run again" : test.message;
            const outcome = test.retried ? "failed" : test.outcome;
            return { ...place(className, test.name, message), outcome };
          }),
        );
      }
    }
  }
  // A POM can insist that failing tests fail the build.
  const failed = report.tests.some(({ outcome }) => outcome === "failed");
  report.complete ||= failed && /^\[ERROR\] Failed to execute goal \S*surefire/m.test(log);
  report.complete &&= !CUT_SHORT.test(log);
  return { ...report, coverage: call.coverage && jacocoCoverage(call, measured) };
}

function removeClasses(folder: string): void {
  for (const { name, isDirectory } of listDirectory(folder)) {
    if (isDirectory) removeClasses(join(folder, name));
    else if (name.endsWith(".class")) remove(join(folder, name));
  }
}

/** Removes what this run makes again. Other phases put files there too, and those stay. */
export function discardBuilt(module: string, sources: readonly string[]): void {
  for (const name of ["classes", "test-classes"]) removeClasses(join(module, "target", name));
  for (const source of sources) {
    const [, set, copy] = /^src\/(main|test)\/[^/]+\/(.+)/.exec(source) ?? [];
    if (copy) remove(join(module, "target", set === "main" ? "classes" : "test-classes", copy));
  }
}

export function runMavenTests(call: TestCall): Promise<TestReport> {
  const modules = sourcesUnder(call.cwd).filter((path) => basename(path) === "pom.xml")
    .filter((path) => !/(^|\/)src\//.test(path)).map((path) => join(call.cwd, dirname(path)));
  return incrementally(call, ({ backdated, removed }) => {
    // Maven compiles by modification time, and leaves behind what a removed file gave.
    const doubtful = [...backdated, ...removed].map((path) => join(call.root, path));
    for (const dir of modules) {
      const sources = doubtful.filter((path) => isWithin(join(dir, "src"), path));
      if (sources.length > 0) discardBuilt(dir, sources.map((path) => relative(dir, path)));
    }
    return run(call, modules, (call.coverage?.length ?? 0) > 0);
  });
}
