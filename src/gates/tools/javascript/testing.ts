import { join, relative } from "pathe";
import { exists, readDerived, readText, writeAtomic } from "../../../system/files.ts";
import { describeEnding } from "../../../system/process.ts";
import { pathArgument, printable, shellCommand } from "../../../system/text.ts";
import { Unavailable } from "../../call.ts";
import { jsonLines } from "../../formats/json.ts";
import { lcovCoverage } from "../../formats/lcov.ts";
import type { TestCall, TestOutcome, TestReport, TestRunner } from "../../tests/run.ts";
import NODE_REPORTER from "./node-reporter.txt" with { type: "text" };
import {
  isPlugAndPlay,
  modulesFolders,
  nodeProgram,
  npmInstall,
  packageManager,
} from "./project.ts";
import { adoptedAs, RUNNER_CONFIGS, type RunnerName, scriptFor } from "./test-script.ts";
import VITEST_REPORTER from "./vitest-reporter.txt" with { type: "text" };

/** A run must not write snapshots, wait for changes, or be narrowed by a stray `.only`. */
const ENV = { CI: "true" };

/** Flags of a project's script that would keep the run from ending, or from reporting to us. */
const UNWANTED =
  /\s(?:--(?:reporters?|outputFile\S*?|test-reporter(?:-destination)?)[= ]\S+|--bail(?:[= ]\d+)?|--(?:watch\w*|coverage\S*|ui|update(?:Snapshot)?|run|json)(?:=\S+)?|-[uw])(?=\s|$)/g;

const expectedFailures = (call: TestCall) => join(call.temp, "expected-failures.jsonl");

/** Starts a runner as the project's script does, with our arguments where `place` puts them. */
function start(call: TestCall, runner: RunnerName, args: string[], place: (c: string) => string) {
  const env = { ...ENV, DUALRING_EXPECTED_FAILURES: expectedFailures(call) };
  const script = call.overridden || isPlugAndPlay(call) ? undefined : scriptFor(call, runner);
  if (!script) return call.exec(args, { env });
  const text = [...script.before, place(script.command.replace(UNWANTED, ""))].join(" && ");
  return call.exec([], { program: ["sh", "-c", text], env });
}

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
    await start(
      call,
      "vitest",
      args,
      (command) =>
        `${command.replace(/\s--passWithNoTests\b|(?<=vitest) (watch|dev)\b/g, "")} ${
          shellCommand(args)
        }`,
    );
    return jestReport(call);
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
    await start(call, "jest", args, (command) => `${command} ${shellCommand(args)}`);
    return jestReport(call);
  },
};

interface NodeRow {
  test?: TestReport["tests"][number];
  error?: TestReport["errors"][number];
  coverage?: { path: string; lines?: { line: number; count: number }[] }[];
  ended?: true;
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
    await start(
      call,
      "node-test",
      [...flags, ...call.only ? selected(call) : []],
      (command) => command.replace(/\s--test(?=\s|$)/, () => ` ${shellCommand(flags)}`),
    );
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
    const output = await call.exec(["run", "test"], { env: ENV });
    if (output.code === 127) {
      const fix = `${packageManager(call)} install`;
      throw new Unavailable("missing", `the test script ${describeEnding(output)}`, fix);
    }
    const message = output.code ? `${output.stdout}\n${output.stderr}`.trim().slice(-1500) : "";
    const outcome = output.code === 0 ? "passed" : "failed";
    return {
      tests: [{ file: "package.json", name: "test", outcome, message }],
      errors: [],
      complete: true,
    };
  },
};
