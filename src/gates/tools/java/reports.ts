import { basename, join } from "pathe";
import { readText } from "../../../system/files.ts";
import { issuesByLine } from "../../formats/lines.ts";
import type { LineCoverage, TestCall, TestError, TestReport } from "../../tests/run.ts";
import { sourcesUnder } from "../builds.ts";
import { lineOf } from "../places.ts";

const COMPILE_ERRORS = [
  /^\[ERROR\] (?<file>.+?\.java):\[(?<line>\d+)(?:,\d+)?\] (?<message>.+)/,
  /^(?<file>\/.+?\.java):(?<line>\d+): error: (?<message>.+)/,
  /^(?:e:|\[ERROR\]) (?<file>.+?\.kt):(?: \()?(?<line>\d+)[:,] ?\d+\)?:? (?<message>.+)/,
];

/** The compiler's errors in the log of Maven or Gradle, which both print each one twice. */
export function compileErrors(log: string): TestError[] {
  const errors = COMPILE_ERRORS.flatMap((pattern) => issuesByLine(log, pattern, "compile"))
    .map(({ file, line, message }) => ({ file, message: `${basename(file)}:${line}: ${message}` }));
  return [...new Map(errors.map((error) => [error.file + error.message, error])).values()];
}

const FRAMEWORK =
  /^\s+at (\S+\/)?(org\.(junit|opentest4j|apache\.maven|gradle|testng)|java|jdk)\..*\n?/gm;

/** Gives the tests of one module their files, and names such as `CalcTest::Inner::adds`. */
export function testPlacer(moduleDir: string) {
  const files = sourcesUnder(moduleDir).filter((path) => /\.(java|kt|groovy|scala)$/.test(path));
  const byName = Map.groupBy(files, (path) => basename(path).replace(/\.\w+$/, ""));
  return (className: string, method: string, message = "") => {
    const [outer = "", ...inner] = className.split("$");
    const simple = outer.split(".").at(-1) ?? "";
    const named = byName.get(simple) ?? [];
    const found = named.find((path) => path.includes(`${outer.replaceAll(".", "/")}.`)) ?? named[0];
    const file = join(moduleDir, found ?? "");
    const plain = method.replace(/\(\)$/, "");
    return {
      file,
      name: [found ? simple : outer, ...inner, plain].filter(Boolean).join("::"),
      line: found ? lineOf(readText(file), ` ${plain.replace(/[([].*/, "")}(`) : undefined,
      message: message.replace(FRAMEWORK, "") || undefined,
    } satisfies Partial<TestReport["tests"][number]>;
  };
}

/** The simple names of the classes that hold the wanted tests. Build tools select no finer safely. */
export const classesOf = (
  only: NonNullable<TestCall["only"]>,
): string[] => [
  ...new Set(only.map(({ name }) => name.split("::", 1)[0]?.split(".").at(-1) ?? "")),
];

/** The lines of the wanted files in JaCoCo's XML reports, each with its module's absolute folder. */
export function jacocoCoverage(
  call: TestCall,
  reports: { dir: string; xml: string }[],
): LineCoverage | undefined {
  if (reports.length === 0) return undefined;
  const wanted = call.coverage?.map((file) => join(call.root, file)) ?? [];
  const coverage: LineCoverage = {};
  for (const { dir, xml } of reports) {
    for (const [, folder, body = ""] of xml.matchAll(/<package name="(.*?)">([^]*?)<\/package>/g)) {
      for (
        const [, name, rows = ""] of body.matchAll(
          /<sourcefile name="([^"]*)">([^]*?)<\/sourcefile>/g,
        )
      ) {
        const ending = join("/", folder ?? "", name ?? "");
        const file = wanted.find((path) => path.startsWith(`${dir}/`) && path.endsWith(ending));
        if (!file) continue;
        const found = [...rows.matchAll(/<line nr="(\d+)" mi="\d+" ci="(\d+)"/g)];
        const where = (hit: boolean) =>
          found.filter(([, , count]) => (count !== "0") === hit).map(([, line]) => Number(line));
        coverage[file] = { covered: where(true), missed: where(false) };
      }
    }
  }
  return coverage;
}
