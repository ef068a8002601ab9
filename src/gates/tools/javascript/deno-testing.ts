import { join } from "pathe";
import { listDirectory, readText } from "../../../system/files.ts";
import { pathArgument } from "../../../system/text.ts";
import { Unavailable } from "../../call.ts";
import { inFolder } from "../../site.ts";
import type { TestCall, TestRunner } from "../../tests/run.ts";
import {
  commandsOf,
  type DenoConfig,
  lockFlags,
  placedErrors,
  shared,
  tasksOf,
  toolchain,
} from "./deno.ts";
import { DENO_CONFIGS, lenient } from "./project.ts";

const WORKFLOWS = ".github/workflows";
const PERMISSION = /^(-[ARWNESIP]+|--(allow|deny)-[a-z]+)(=[^\s$"'`]+)?$/;

/** Whether arguments after `deno task NAME` reach a `deno test`. */
function endsInDenoTest(tasks: Record<string, string>, name: string, depth = 0): boolean {
  const last = tasks[name]?.split(/&&|\|\||;/).at(-1) ?? "";
  const next = /deno task (?:-\S+ )*(\S+)/.exec(last)?.[1];
  if (/--watch|--junit-path|\||\s--\s/.test(last) || depth > 5) return false;
  return next ? endsInDenoTest(tasks, next, depth + 1) : /\bdeno test\b/.test(last);
}

/** The permissions that the project gives `deno test`, where it says so at all. */
function statedPermissions(call: TestCall): string[] | undefined {
  const upward = (names: readonly string[]) =>
    call.upward.flatMap((dir) => names.map((name) => inFolder(dir, name)));
  // A workspace's root speaks for its members.
  const configs = upward(DENO_CONFIGS).map((file) => lenient<DenoConfig>(call.readAt(file)));
  if (configs.some(({ test }) => test?.permissions)) return ["-P"];
  const files = [
    ...upward(["Makefile", "justfile", "README.md"]),
    ...listDirectory(join(call.root, WORKFLOWS)).filter(({ isFile }) => isFile)
      .map(({ name }) => `${WORKFLOWS}/${name}`).sort(),
  ];
  const tasks = configs.map(commandsOf).flatMap((
    { test = "", ...rest },
  ) => [test, ...Object.values(rest)]);
  return [...tasks, ...files.map((file) => call.readAt(file) ?? "")]
    .flatMap((text) => [...text.matchAll(/\bdeno test ([^\n&|;`]*)/g)])
    .map(([, rest = ""]) => rest.trim().split(/\s+/).filter((word) => PERMISSION.test(word)))
    .find((flags) => flags.length > 0);
}

/**
 * How to start the tests. A project that grants them nothing may rely on Deno's sandbox, so they
 * can then read, and write temporary files, but reach neither the network nor other programs.
 */
function testCommand(call: TestCall): { args: string[]; confinedTo?: string | undefined } {
  const tasks = tasksOf(call);
  const own = DENO_CONFIGS.some((name) => call.read(name)?.includes('"tasks"'));
  if (own && endsInDenoTest(tasks, "test")) {
    const locks = /--(no-)?lock|--frozen/.test(Object.values(tasks).join());
    return { args: ["task", "--quiet", "test", ...locks ? [] : lockFlags(call)] };
  }
  const stated = call.overridden ? [] : statedPermissions(call);
  const confinedTo = stated ? undefined : join(call.temp, "tmp");
  if (confinedTo) Deno.mkdirSync(confinedTo);
  const files = new Set(call.only?.map(({ file }) => join(call.root, file)));
  const args = [
    ...["test", "--no-check", "--permit-no-files", ...lockFlags(call)],
    ...stated ?? ["--allow-read", "--allow-env", `--allow-write=${confinedTo}`],
    ...call.nested.length > 0 ? [`--ignore=${call.nested.join()}`] : [],
    ...files.size > 0 ? files : call.folders.map(pathArgument),
  ];
  return { args, confinedTo };
}

export const denoTest: TestRunner = {
  ...shared,
  name: "deno-test",
  separator: " > ",
  adopted: (site) => toolchain(site, "test"),
  async run(call) {
    const { junitCases } = await import("../../formats/junit.ts");
    const { lcovCoverage } = await import("../../formats/lcov.ts");
    const [report, profile] = [join(call.temp, "junit.xml"), join(call.temp, "coverage")];
    // Deno refuses the flag twice, and a task may give it already.
    const measures = call.coverage && !/--coverage\b/.test(tasksOf(call).test ?? "");
    const { args, confinedTo } = testCommand(call);
    const { stdout, stderr } = await call.exec([
      ...args,
      `--junit-path=${report}`,
      ...measures ? [`--coverage=${profile}`] : [],
    ], { env: confinedTo ? { TMPDIR: confinedTo, TEMP: confinedTo, TMP: confinedTo } : {} });
    const denied = /^error: .*NotCapable: Requires (\w+) access/m.exec(stdout + stderr)?.[1];
    if (confinedTo && denied) {
      throw new Unavailable(
        "missing",
        `the tests need ${denied} access, and the project does not say what they may do`,
        `add a task to deno.json, such as "test": "deno test --allow-read --allow-${denied}"`,
      );
    }
    const xml = readText(report);
    const errors = [...stdout.matchAll(/^(\S.*) \(uncaught error\)\n(error: .+)/gm)]
      .map(([, file = "", message = ""]) => ({ file, message }));
    if (!xml) {
      const unloaded = placedErrors(stderr).map(({ file, message }) => ({ file, message }));
      const empty = /No test modules found/.test(stderr);
      return { tests: [], errors: [...errors, ...unloaded], complete: empty };
    }
    const lcov = readText(join(profile, "lcov.info"));
    return {
      // A test that a helper registers has the helper as its class, and its own file as its suite.
      tests: junitCases(xml).map(({ suites, classname, name, line, outcome, message }) => {
        const file = suites[0] ?? classname;
        const local = /^\w+:/.test(file) && !file.startsWith("file:") ? "" : file;
        return { file: local, name, line: file === classname ? line : undefined, outcome, message };
      }),
      errors,
      complete: true,
      coverage: lcov === undefined ? undefined : lcovCoverage(lcov),
    };
  },
};
