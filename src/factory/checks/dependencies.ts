import { basename, dirname, join } from "pathe";
import { pathMatcher } from "../../system/globs.ts";
import { CHECKS } from "../layout.ts";
import type { Check } from "./parse.ts";

const TEST_FOLDER = /(^|\/)(tests?|__tests__|__snapshots__|specs?|e2e|testdata)\//i;
const TEST_NAME =
  /^(test[_-].*|.*[._-](test|spec)s?\.[\w.]+|.*(Tests?|IT)\.(java|kt|cs|swift|php)|conftest\.py|tests?\.\w+)$/;
/** A script that exists to judge. It counts only where a command names it. */
const JUDGE_NAME = /^(run[_-]?tests?|(verify|check|smoke|acceptance)([_-].*)?\.(ba)?sh$)/i;
const RUNNER =
  /\b(pytest|unittest|tox|nox|vitest|jest|mocha|rspec|phpunit|bats|ctest|nextest)\b|\b(npm|pnpm|yarn|bun|deno|go|cargo|mvnw?|gradlew?|make|just|swift|dotnet|mix)\s(.*\s)?test\b|\bnode\s(.*\s)?--test\b/;

/** Prose is no test, even in a folder named `spec`. */
const isTestFile = (path: string): boolean =>
  !path.startsWith("docs/") && (TEST_FOLDER.test(path) || TEST_NAME.test(basename(path)));

const wordsOf = (command: string): string[] => [
  ...Array.from(command.matchAll(/"([^"]+)"|'([^']+)'/g), (found) => found[1] ?? found[2] ?? ""),
  ...command.split(/[\s"'=<>(),]+/),
];

/** The paths that a word may stand for: `a/b.py::case`, `./pkg/...` and `pkg.test_b` name files. */
function pathsIn(word: string, folder: string): string[] {
  const path = word.replace(/::.*|:\d+$/, "").replace(/\/\.\.\.$/, "");
  if (!path || /^[-/]/.test(path)) return [];
  const parts = /^\w+(\.\w+)+$/.test(path) ? path.split(".") : [];
  const modules = parts.map((_, at) => `${parts.slice(0, at + 1).join("/")}.py`);
  return [path, ...modules].map((name) => join(folder, name));
}

function testsOf(command: string, files: readonly string[], tests: readonly string[]): string[] {
  const found: string[] = [];
  let folder = ".";
  for (const step of command.split(/&&|\|\||[;|]/)) {
    const entered = /^[\s(]*cd\s+["']?([^"']+)/.exec(step)?.[1];
    if (entered) {
      folder = join(folder, entered.trim());
      continue;
    }
    const runs = RUNNER.test(step);
    const paths = wordsOf(step).flatMap((word) => pathsIn(word, folder));
    const exact = new Set(paths);
    // `grep -r x .` reads tests without running them, so a folder counts only for a runner.
    const covers = pathMatcher(runs ? paths : paths.filter((path) => /[*?]/.test(path)));
    const named = tests.filter((path) => exact.has(path) || covers(path));
    found.push(...named, ...files.filter((p) => exact.has(p) && JUDGE_NAME.test(basename(p))));
    // A runner that is given no test runs them all.
    if (
      runs && named.length === 0 && !paths.some((path) => /\.\w+$/.test(path) && isTestFile(path))
    ) {
      found.push(...tests.filter(pathMatcher([folder])));
    }
  }
  return found;
}

/** Which of a tree's files a check runs as tests, or names on a `Depends:` line. */
export function dependenciesOf(check: Check, files: readonly string[]): string[] {
  const tests = files.filter(isTestFile);
  const commands = new Set(check.items.map((item) => item.command));
  const found = [...commands].flatMap((command) => testsOf(command, files, tests));
  const fixtures = tests.filter((path) => basename(path) === "conftest.py").filter((path) =>
    found.some((test) => test.endsWith(".py") && `./${test}`.startsWith(prefixOf(path)))
  );
  const all = [...found, ...fixtures, ...files.filter(pathMatcher(check.depends))];
  return [...new Set(all)].filter((path) => !path.startsWith(`${CHECKS}/`)).sort();
}

const prefixOf = (file: string) => dirname(file) === "." ? "./" : `./${dirname(file)}/`;
