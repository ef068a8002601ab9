import { join } from "pathe";
import { exists, listDirectory, readDerived, writeDerived } from "../../../system/files.ts";
import { pathArgument } from "../../../system/text.ts";
import { which } from "../../../system/which.ts";
import { configured, type Site } from "../../site.ts";
import type { TestCall, TestReport, TestRunner } from "../../tests/run.ts";
import REPORTER from "./dualring_report.py" with { type: "text" };
import { declared, interpreter, lendModule, pipInstall, pythonBins } from "./environment.ts";

const PYTEST_CONFIGS = ["pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "conftest.py"];
const SHARED_CONFIGS = ["pyproject.toml", "tox.ini", "setup.cfg"];
const NO_TESTS = /^(\..*|v?env|node_modules|build|dist|__pycache__|fixtures|test_?data)$/;
const MOST_SAMPLED = 40;
const MOST_FOLDERS = 500;
const TEST_FILE = /^test.*\.py$|_test\.py$/;

/** Runs a program that loads our reporter, and reads what that wrote. */
async function reported(call: TestCall, args: string[], more = {}): Promise<TestReport> {
  lendModule(call, "dualring_report", REPORTER);
  const [request, report] = [join(call.temp, "request.json"), join(call.temp, "report.json")];
  writeDerived(request, {
    report,
    only: call.only?.map(({ file, name }) => [join(call.root, file), name]),
    coverage: call.coverage?.map((file) => join(call.root, file)),
    ...more,
  });
  await call.exec(args, {
    env: { DUALRING_TEST_REQUEST: request, COVERAGE_FILE: join(call.temp, "coverage") },
  });
  const found = readDerived<TestReport>(report) ?? { tests: [], errors: [], complete: false };
  return {
    ...found,
    tests: found.tests.map((test) => ({ ...test, line: test.line ?? undefined })),
    coverage: found.coverage ?? undefined,
  };
}

/** The texts of some of the project's test files, the nearest first. */
function someTests(site: Site): string[] {
  const folders = ["."];
  const texts: string[] = [];
  for (const folder of folders) {
    if (texts.length > MOST_SAMPLED) break;
    for (const { name, isDirectory } of listDirectory(join(site.cwd, folder))) {
      const path = join(folder, name);
      if (TEST_FILE.test(name)) texts.push(site.read(path) ?? "");
      if (isDirectory && !NO_TESTS.test(name) && folders.length < MOST_FOLDERS) folders.push(path);
    }
  }
  return texts;
}

function pytestAdopted(site: Site) {
  const found = configured(site, SHARED_CONFIGS, /^\[(tool[.:])?pytest\b/m) ??
    configured(site, [...PYTEST_CONFIGS, "tests/conftest.py"]) ?? declared(site, "pytest");
  if (found) return found;
  if (which("pytest", pythonBins(site))) return { why: "installed in the project's virtualenv" };
  const tests = someTests(site);
  const needed = tests.some((text) => /^(import pytest|from pytest|(async )?def test)/m.test(text));
  const forUnittest = tests.some((text) => /\bunittest\b|TestCase/.test(text));
  return needed || (!forUnittest && which("pytest")) ? { why: "the tests need it" } : undefined;
}

export const pytest: TestRunner = {
  name: "pytest",
  adopted: pytestAdopted,
  program: "pytest",
  install: pipInstall("pytest"),
  configs: [...PYTEST_CONFIGS, ...SHARED_CONFIGS],
  run(call) {
    const files = [...new Set(call.only?.map(({ file }) => join(call.root, file)))].filter(exists);
    return reported(call, [
      ...["-p", "dualring_report", "-q", "--maxfail=0", "--continue-on-collection-errors"],
      ...["-o", `cache_dir=${join(call.temp, "cache")}`],
      ...call.findUp([...PYTEST_CONFIGS, ...SHARED_CONFIGS], /^[^#\n]*--junit-?xml/m)
        ? [`--junitxml=${join(call.temp, "junit.xml")}`]
        : [],
      ...call.nested.map((dir) => `--ignore=${dir}`),
      ...files.length > 0 ? files : call.folders.map(pathArgument),
    ]);
  },
};

export const unittest: TestRunner = {
  name: "unittest",
  adopted: () => ({ why: "part of Python" }),
  program: interpreter,
  install: "install Python 3",
  run: (call) =>
    reported(call, ["-m", "dualring_report"], {
      skip: NO_TESTS.source,
      nested: call.nested.map((dir) => join(call.cwd, dir)),
    }),
};
