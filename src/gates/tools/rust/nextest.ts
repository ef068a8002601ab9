import { join } from "pathe";
import { readText, writeAtomic } from "../../../system/files.ts";
import { jsonLines } from "../../formats/json.ts";
import { junitCases } from "../../formats/junit.ts";
import type { TestCall } from "../../tests/run.ts";
import type { LibtestCase } from "./libtest.ts";
import { isDocTest, placeTests } from "./places.ts";
import { type Build, built, cargoTest, type Results } from "./testing.ts";

const TESTS_FAILED = 100;

interface Listing {
  "rust-suites"?: Record<string, { "binary-path": string; testcases: Record<string, unknown> }>;
}

/** Each test has a process of its own, so one that exits early with status 0 looks like a pass. */
function leftEarly(xml: string): Set<string> {
  const cases = xml.matchAll(
    /<testcase name="([^"]*)" classname="([^"]*)"[^>]*>([^]*?)<\/testcase>/g,
  );
  return new Set(
    [...cases].filter(([, , , body = ""]) =>
      /^running 1 test$/m.test(body) && !/^test result: /m.test(body)
    )
      .map(([, name, suite]) => `${suite} ${name}`),
  );
}

/** nextest leaves ignored tests out of its report, and does not run doc tests. */
export async function nextest(call: TestCall, build: Build): Promise<Results> {
  const { env, packages } = build;
  const listed = await call.exec(
    ["nextest", "list", ...packages, "--message-format=json", "--cargo-message-format=json"],
    { env },
  );
  const { roots, errors } = built(listed.stdout);
  const executables = [...roots.keys()];
  const suites = jsonLines<Listing>(listed.stdout).at(-1)?.["rust-suites"];
  if (!suites) return { tests: [], errors, complete: errors.length > 0, executables };

  const [config, report] = [join(call.temp, "nextest.toml"), join(call.temp, "junit.xml")];
  writeAtomic(
    config,
    `[store]\ndir = ${JSON.stringify(call.temp)}\n` +
      `[profile.dualring.junit]\npath = ${JSON.stringify(report)}\nstore-success-output = true\n`,
  );
  const names = call.only && new Set(call.only.map(({ name }) => name));
  const ran = await call.exec([
    ...[
      "nextest",
      "run",
      ...packages,
      `--tool-config-file=dualring:${config}`,
      "--profile=dualring",
    ],
    ...["--no-fail-fast", "--retries=0", "--no-tests=pass"],
    ...[...names ?? []].filter((name) => !isDocTest({ name })).map((name) => `-E=test(=${name})`),
  ], { env });
  const xml = readText(report);
  if (!xml) return { tests: [], errors: [], complete: false, executables };

  const early = leftEarly(xml);
  const results = new Map(junitCases(xml).map((test) => [`${test.classname} ${test.name}`, test]));
  const tests = Object.entries(suites).flatMap(([suite, { testcases, "binary-path": binary }]) => {
    const cases = Object.keys(testcases).filter((name) => names?.has(name) ?? true)
      .map((name): LibtestCase => {
        const { outcome = "skipped", message } = results.get(`${suite} ${name}`) ?? {};
        if (outcome !== "passed" || !early.has(`${suite} ${name}`)) {
          return { name, outcome, message };
        }
        return { name, outcome: "failed", message: "the process ended during this test" };
      });
    return placeTests(roots.get(binary) ?? "", cases);
  });
  const complete = ran.code === 0 || ran.code === TESTS_FAILED;
  if (!build.hasDocTests || call.only?.some(isDocTest) === false) {
    return { tests, errors: [], complete, executables };
  }
  const docs = await cargoTest(call, build, true);
  return {
    ...docs,
    tests: [...tests, ...docs.tests],
    complete: complete && docs.complete,
    executables,
  };
}
