import { basename, dirname, join } from "pathe";
import { readText } from "../../../system/files.ts";
import { lines } from "../../../system/text.ts";
import type { TestCall, TestReport } from "../../tests/run.ts";
import { type PackageRun, packageRuns, profileCoverage, said } from "./events.ts";
import { compileErrors, DOWNLOAD_FAILED } from "./module.ts";

interface Package {
  path: string;
  dir: string;
  /** The test functions in its files, by name. */
  declared: Map<string, { file: string; line: number }>;
}

/** A panic ends the package's process, so the tests after it get this many more processes. */
const MOST_RESTARTS = 5;
const NO_RACE = /-race (requires cgo|is not supported)|C compiler "[^"]+" not found/;
const LISTING =
  '{{.ImportPath}}\t{{.Dir}}\t{{join .TestGoFiles "\t"}}\t{{join .XTestGoFiles "\t"}}';

function declaredIn(dir: string, names: string[]): Package["declared"] {
  return new Map(
    names.map((name) => join(dir, name)).flatMap((file) =>
      lines(readText(file) ?? "").flatMap((row, at) => {
        const name = /^func ((?:Test|Fuzz|Example)[\p{L}\d_]*)\(/u.exec(row)?.[1];
        return name ? [[name, { file, line: at + 1 }] as const] : [];
      })
    ),
  );
}

/** The module's packages, or `undefined` if go.mod cannot be loaded. */
async function packagesOf(call: TestCall): Promise<Package[] | undefined> {
  const { code, stdout } = await call.exec(["list", "-e", "-find", "-f", LISTING, "./..."], {
    program: ["go"],
  });
  if (code !== 0) return undefined;
  return lines(stdout).filter(Boolean).map((row) => {
    const [path = "", dir = "", ...files] = row.split("\t");
    return { path, dir, declared: declaredIn(dir, files.filter(Boolean)) };
  });
}

const topOf = (name: string) => name.split("/", 1)[0] ?? name;
const selecting = (names: readonly string[]) => `-run=^(${[...new Set(names)].join("|")})$`;

/** Adds one process's results to the report, and gives the tests that it never got to. */
function record(report: TestReport, pkg: Package, run: PackageRun, wanted: string[]): string[] {
  const add = (name: string, outcome: "passed" | "failed" | "skipped", message?: string) => {
    const { file = pkg.dir, line } = pkg.declared.get(topOf(name)) ?? {};
    report.tests.push({ file, line, name, outcome, message });
  };
  const all = [...run.tests];
  const blamed = all.some(([, { outcome, output }]) =>
    outcome === "failed" && /^panic: /m.test(output)
  );
  const begun = new Set<string>();
  for (const [name, { outcome, output, waiting }] of all) {
    if (outcome === "passed") add(name, outcome);
    else if (outcome) add(name, outcome === "failed" ? outcome : "skipped", said(output));
    else if (waiting || blamed) continue;
    else add(name, "failed", `the process ended during this test\n${said(output)}${run.output}`);
    begun.add(topOf(name));
  }
  const explained = all.some(([, { outcome = "failed" }]) => outcome === "failed");
  if (run.failed && !explained) {
    report.errors.push({ file: pkg.dir, message: `${pkg.path} failed\n${run.output}` });
  }
  if (run.finished || (run.failed && !explained)) return [];
  const rest = wanted.filter((name) => !begun.has(name));
  if (run.failed) return rest;
  // A TestMain that returns early is how a package skips itself.
  if (all.length > 0 || !pkg.declared.has("TestMain")) report.complete = false;
  else for (const name of rest) add(name, "skipped", "TestMain did not run the tests");
  return [];
}

export async function runGoTests(call: TestCall): Promise<TestReport> {
  const packages = await packagesOf(call);
  if (!packages) return { tests: [], errors: [], complete: false };
  const asked = call.only?.map(({ name }) => topOf(name));
  const dirsOf = (files: readonly string[]) =>
    new Set(files.map((f) => join(call.root, dirname(f))));
  const [askedDirs, measuredDirs] = [
    dirsOf(call.only?.map(({ file }) => file) ?? []),
    dirsOf(call.coverage ?? []),
  ];
  const chosen = packages.filter(({ dir }) => !asked || askedDirs.has(dir));
  const report: TestReport = { tests: [], errors: [], complete: true };
  if (chosen.length === 0) return report;

  const measured = packages.filter(({ dir }) => measuredDirs.has(dir)).map(({ path }) => path);
  const profile = join(call.temp, "cover.out");
  let race = ["-race"];
  const test = async (args: string[]): Promise<ReturnType<typeof packageRuns>> => {
    const output = await call.exec(["test", "-json", "-count=1", "-vet=off", ...race, ...args]);
    const { runs, build } = packageRuns(output.stdout);
    if (race.length === 0 || !NO_RACE.test(output.stderr + build)) {
      return { runs, build: output.stderr + build };
    }
    race = [];
    report.notes = ["ran without -race, which needs cgo and a C compiler"];
    return await test(args);
  };
  const { runs, build } = await test([
    ...measured.length > 0 ? [`-coverprofile=${profile}`, `-coverpkg=${measured.join()}`] : [],
    ...asked ? [selecting(asked), ...chosen.map(({ path }) => path)] : ["./..."],
  ]);
  const unbuilt = chosen.some(({ path }) => !runs.get(path)?.built);
  if (unbuilt) {
    const found = compileErrors(build).map(({ file, line, message }) => ({
      file,
      message: line ? `${basename(file)}:${line}: ${message}` : message,
    }));
    report.errors.push(...new Map(found.map((error) => [error.message, error])).values());
    report.complete = found.length > 0 && !DOWNLOAD_FAILED.test(build);
  }
  for (const pkg of chosen) {
    let run = runs.get(pkg.path);
    let rest = [...pkg.declared.keys()].filter((name) =>
      name !== "TestMain" && (asked?.includes(name) ?? true)
    );
    if (!run?.built || (pkg.declared.size === 0 && run.tests.size === 0)) continue;
    for (let restarts = 0; run && (rest = record(report, pkg, run, rest)).length > 0; restarts++) {
      if (restarts === MOST_RESTARTS) break;
      run = (await test([selecting(rest), pkg.path])).runs.get(pkg.path);
    }
    if (rest.length > 0) report.complete = false;
  }
  const counts = readText(profile);
  if (counts === undefined) return report;
  const dirs = new Map(packages.map(({ path, dir }) => [path, dir]));
  const coverage = profileCoverage(counts, (name) => {
    const path = join(dirs.get(dirname(name)) ?? dirname(name), basename(name));
    const text = readText(path);
    return text === undefined ? undefined : { path, text };
  });
  return { ...report, coverage };
}
