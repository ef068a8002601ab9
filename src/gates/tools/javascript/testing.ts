import { join, relative } from "pathe";
import { exists, readDerived, readText, writeAtomic } from "../../../system/files.ts";
import { pathArgument, printable, shellCommand } from "../../../system/text.ts";
import { jsonLines } from "../../formats/json.ts";
import { lcovCoverage } from "../../formats/lcov.ts";
import type { TestCall, TestOutcome, TestReport, TestRunner } from "../../tests/run.ts";
import NODE_REPORTER from "./node-reporter.txt" with { type: "text" };
import { modulesFolders, nodeProgram, npmInstall, packageManager } from "./project.ts";
import { asOneTest, ENV, expectedFailures, requireStarted, runAsScripted } from "./start.ts";
import { adoptedAs, RUNNER_CONFIGS } from "./test-script.ts";
import VITEST_REPORTER from "./vitest-reporter.txt" with { type: "text" };

const selected = (call: TestCall): string[] =>
  [
    ...call.only
      ? new Set(call.only.map(({ file }) => relative(call.cwd, join(call.root, file))))
      : call.folders.map((folder) => `${folder}/`),
  ].map(pathArgument);

const measured = (call: TestCall): string[] | undefined =>
  call.coverage?.map((file) => relative(call.cwd, join(call.root, file)));

interface JestReport {
  wasInterrupted?: boolean;
  testResults: {
    name: string;
    status: string;
    message?: string;
    assertionResults: {
      ancestorTitles: string[];
      title: string;
      status: string;
      failing?: boolean;
      invocations?: number;
      failureMessages?: string[] | null;
      location?: { line: number } | null;
    }[];
  }[];
}

function outcomeOf(
  test: JestReport["testResults"][number]["assertionResults"][number],
): TestOutcome {
  if (test.status !== "passed") return test.status === "failed" ? "failed" : "skipped";
  if (test.failing) return "expected-failure";
  const retried = (test.invocations ?? 1) > 1 || Boolean(test.failureMessages?.length);
  return retried ? "failed" : "passed";
}

const withoutLibraryFrames = (text: string) =>
  printable(text).split("\n").filter((row) => !/^\s+at .*(node_modules|node:|<anon)/.test(row))
    .join("\n");

/** Reads the JSON report that Jest and Vitest share. */
function jestReport(call: TestCall): TestReport {
  const report = readDerived<JestReport>(join(call.temp, "report.json"));
  const files = report?.testResults ?? [];
  const lcov = readText(join(call.temp, "coverage/lcov.info"));
  const expected = new Set(
    jsonLines<{ file: string; name: string }>(readText(expectedFailures(call)) ?? "").map((
      { file, name },
    ) => `${file} > ${name}`),
  );
  return {
    tests: files.flatMap(({ name: file, assertionResults }) =>
      assertionResults.map((test) => {
        const name = [...test.ancestorTitles.filter(Boolean), test.title].join(" > ");
        return {
          file,
          name,
          line: test.location?.line,
          outcome: outcomeOf(expected.has(`${file} > ${name}`) ? { ...test, failing: true } : test),
          message: withoutLibraryFrames(test.failureMessages?.join("\n") ?? ""),
        };
      })
    ),
    errors: files.filter(({ status, assertionResults }) =>
      status === "failed" && assertionResults.every((test) => test.status !== "failed")
    ).map(({ name, message }) => ({
      file: name,
      message: withoutLibraryFrames(message || "failed").replace(
        /^\s*● Test suite failed to run/,
        "",
      ),
    })),
    complete: report !== undefined && !report.wasInterrupted,
    coverage: lcov === undefined ? undefined : lcovCoverage(lcov),
  };
}

function vitestCoverage(call: TestCall): string[] {
  const provider = ["v8", "istanbul"].find((name) =>
    modulesFolders(call).some((folder) => exists(join(folder, `@vitest/coverage-${name}`)))
  );
  if (!provider || !call.coverage) return ["--coverage.enabled=false"];
  return [
    ...["enabled", `provider=${provider}`, "reporter=lcovonly", "reportOnFailure"],
    `reportsDirectory=${join(call.temp, "coverage")}`,
    ...["lines", "functions", "branches", "statements"].map((kind) => `thresholds.${kind}=0`),
    ...measured(call)?.map((file) => `include=${file.replace(/[[\](){}*?!]/g, "\\$&")}`) ?? [],
  ].map((option) => `--coverage.${option}`);
}

export const vitest: TestRunner = {
  name: "vitest",
  separator: " > ",
  adopted: adoptedAs("vitest"),
  program: nodeProgram("vitest"),
  install: npmInstall("vitest"),
  configs: RUNNER_CONFIGS.vitest,
  async run(call) {
    const reporter = join(call.temp, "reporter.mjs");
    writeAtomic(reporter, VITEST_REPORTER);
    const args = [
      ...selected(call),
      ...["--run", "--reporter=json", `--outputFile.json=${join(call.temp, "report.json")}`],
      ...[
        "--reporter=dot",
        `--reporter=${reporter}`,
        "--passWithNoTests",
        "--bail=0",
        ...vitestCoverage(call),
      ],
    ];
    return await runAsScripted(call, {
      runner: "vitest",
      args,
      read: () => jestReport(call),
      place: (command) =>
        `${command.replace(/\s--passWithNoTests\b|(?<=vitest) (watch|dev)\b/g, "")} ${
          shellCommand(args)
        }`,
    });
  },
};

export const jest: TestRunner = {
  name: "jest",
  separator: " > ",
  adopted: adoptedAs("jest"),
  program: nodeProgram("jest"),
  install: npmInstall("jest"),
  configs: RUNNER_CONFIGS.jest,
  async run(call) {
    const args = [
      ...["--ci", "--json", `--outputFile=${join(call.temp, "report.json")}`, "--bail=0"],
      ...call.coverage
        ? [
          ...["--coverage", "--coverageReporters=lcovonly", "--coverageThreshold={}"],
          `--coverageDirectory=${join(call.temp, "coverage")}`,
          ...measured(call)?.map((file) => `--collectCoverageFrom=${file}`) ?? [],
        ]
        : ["--coverage=false"],
      ...["--testLocationInResults", "--passWithNoTests"],
      ...selected(call).map((path) => path.replace(/[^\w/-]/g, "\\$&")),
    ];
    const place = (command: string) => `${command} ${shellCommand(args)}`;
    return await runAsScripted(call, { runner: "jest", args, place, read: () => jestReport(call) });
  },
};

interface NodeRow {
  test?: TestReport["tests"][number];
  error?: TestReport["errors"][number];
  coverage?: { path: string; lines?: { line: number; count: number }[] }[];
  ended?: true;
}

function nodeReport(report: string): TestReport {
  const rows = jsonLines<NodeRow>(readText(report) ?? "");
  const files = rows.find((row) => row.coverage)?.coverage;
  return {
    tests: rows.flatMap(({ test }) => test ?? []),
    errors: rows.flatMap(({ error }) => error ?? []),
    complete: rows.some(({ ended }) => ended),
    coverage: files && Object.fromEntries(files.map(({ path, lines = [] }) => [path, {
      covered: lines.filter(({ count }) => count > 0).map(({ line }) => line),
      missed: lines.filter(({ count }) => count === 0).map(({ line }) => line),
    }])),
  };
}

export const nodeTest: TestRunner = {
  name: "node-test",
  separator: " > ",
  adopted: adoptedAs("node-test"),
  program: "node",
  install: "install Node.js 20 or later",
  async run(call) {
    const [reporter, report] = [join(call.temp, "reporter.mjs"), join(call.temp, "report.jsonl")];
    writeAtomic(reporter, NODE_REPORTER);
    const flags = [
      ...["--test", `--test-reporter=${reporter}`, `--test-reporter-destination=${report}`],
      ...call.coverage ? ["--experimental-test-coverage"] : [],
    ];
    return await runAsScripted(call, {
      runner: "node-test",
      args: [...flags, ...call.only ? selected(call) : []],
      place: (command) => command.replace(/\s--test(?=\s|$)/, () => ` ${shellCommand(flags)}`),
      read: () => nodeReport(report),
    });
  },
};

/** Any other runner, such as Mocha or AVA: the whole script stands as one test. */
export const npmTest: TestRunner = {
  name: "npm-test",
  separator: " > ",
  adopted: adoptedAs("npm-test"),
  program: (site) => nodeProgram(packageManager(site))(site) ?? nodeProgram("npm")(site),
  install: "install Node.js",
  note: "only the exit status of the test script is known, not its single tests",
  async run(call) {
    const output = requireStarted(call, await call.exec(["run", "test"], { env: ENV }));
    return { tests: [asOneTest("test", output)], errors: [], complete: true };
  },
};
