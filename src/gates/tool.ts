import type { RunResult } from "../system/process.ts";
import type { Site } from "./site.ts";
import type { TestRunner } from "./tests/run.ts";

/** One thing that a tool objects to. */
export interface Issue {
  /** As the tool prints it: absolute, a file URL or relative to `call.cwd`. Empty for none. */
  file: string;
  line?: number | undefined;
  column?: number | undefined;
  rule: string;
  /** Its first line identifies the fault, so keep what varies between runs below that. */
  message: string;
  suggestion?: string | undefined;
  /** The tool itself does not fail on it. */
  warning?: boolean | undefined;
  /** Whether it is a fault depends on intent, so an agent may contest it. */
  contestable?: boolean | undefined;
  /** It may stand for more than one fault, so if the base has it too it is a question. */
  coarse?: boolean | undefined;
  /** It sums up the tool's other issues, so it is left out when one of those is new. */
  summary?: boolean | undefined;
  /** The tool gave up here, so the rest of the project went unexamined. */
  halts?: boolean | undefined;
}

/** Why a tool runs in a project. */
export interface Adoption {
  /** For `gate list`, such as "configured in ruff.toml". */
  why: string;
  /** The root-relative folder to run in, if not the project's. Projects that agree share a run. */
  dir?: string | undefined;
  /** A formatter with no config of its own: it counts only if it leaves the base unchanged. */
  tentative?: boolean | undefined;
  /** A test runner: the project says that it has tests, whatever its files are called. */
  hasTests?: boolean | undefined;
}

export interface ExecOptions {
  stdin?: string | undefined;
  env?: Record<string, string | undefined> | undefined;
  /** Another program than the tool's own. The user's extra arguments are then left out. */
  program?: readonly string[] | undefined;
  /** Rewrites the whole argv, the user's program and arguments included. */
  wrap?: ((argv: string[]) => string[]) | undefined;
}

/** One use of a tool, in the worktree or in a scratch checkout. */
export interface Call extends Site {
  /** The files to examine, relative to `cwd` and safe as arguments. They all exist. */
  files: readonly string[];
  /** An empty folder for reports, deleted afterwards. */
  readonly temp: string;
  /** A folder outside the tree that is kept between runs. Scratch checkouts have their own. */
  readonly cache: string;
  /** The root of a checkout of the base. Only a tool with `comparesBase` may ask. */
  baseRoot(): Promise<string>;
  /** A path that the tool printed, relative to the root. */
  relative(path: string): string;
  /** Runs the tool. Throws if it does not start, is killed or passes its deadline. */
  exec(args: readonly string[], options?: ExecOptions): Promise<RunResult>;
}

/** What tools and test runners have in common. */
export interface Definition {
  /** The gate's name, and the key under `gates.tools`. */
  name: string;
  /** Whether the project uses it. Naming it in dualring.jsonc adopts it whatever this says. */
  adopted(site: Site): Adoption | undefined;
  /**
   * An executable's name, looked for in the language's `bins` and then on PATH, or a function that
   * gives the start of the argv, `undefined` if it is not installed. Absent for a built-in analysis.
   */
  program?: string | ((site: Site) => string[] | undefined);
  /** The command that installs it. */
  install?: string | ((site: Site) => string);
  /** Base names of its config files. */
  configs?: readonly string[];
  /** Tools that run first in the same folder. If one does not pass, this one is left out. */
  after?: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** It runs none of the project's code, so the language's `env` need not be prepared. */
  bare?: true;
  /** Shown in the gate's coverage whenever it runs. */
  note?: string;
  timeoutSeconds?: number | undefined;
  /** Set if `test:real` cannot run it, and only its parser is tested. */
  unverified?: true;
}

export interface Tool extends Definition {
  kind: "format" | "lint" | "types" | "architecture" | "security" | "contract" | "custom";
  /**
   * `file`: given the changed files, after each edit too. `project`: run once in each affected
   * project. `repository`: run once at the root. All get the changed files in `call.files`, but
   * what a `project` tool finds must not depend on them.
   */
  scope: "file" | "project" | "repository";
  /**
   * Root-relative paths that it covers. A `project` tool also runs when the project's manifest,
   * inputs or dependencies change; the others run only when a covered file does.
   */
  files: { test(path: string): boolean };
  /** Whether a covered, root-relative file is one that it is not given, which the gate then says. */
  omits?(file: string, site: Site): boolean;
  args?(call: Call): string[];
  /** The issues in the output. `undefined`, or a throw, means that the tool gave no report. */
  parse?(output: RunResult, call: Call): Issue[] | undefined | Promise<Issue[] | undefined>;
  /** Statuses that come with a report; by default 0 and 1. Any but 0 needs at least one issue. */
  statuses?: readonly number[];
  /** In place of `args` and `parse`: a built-in analysis, or several steps. Throws `couldNotRun`. */
  examine?(call: Call): Issue[] | Promise<Issue[]>;
  /**
   * Arguments that take `file`'s text from stdin, which spares the base a checkout. A linter's
   * output goes to `parse`. A formatter must have this, and must print the formatted text.
   */
  stdin?(file: string, call: Call): string[];
  /** For a formatter: the arguments that rewrite a file. */
  fix?(file: string, site: Site): string[];
  /** Rules about unused code, which wait for `check` since the next edit may use it. */
  unusedRules?: RegExp;
  /** A resident runner with the same arguments, used after an edit if the project installs it. */
  resident?: string;
  /** It looks for one narrow fault, so a change that only it saw still counts as unexamined. */
  narrow?: true;
  /** A `file` tool that is too slow to run after each edit. */
  checkOnly?: boolean;
  /** A `file` tool whose verdict on one file depends on others, so `check` needs the whole base. */
  crossFile?: boolean;
  /** Its findings only warn. */
  advisory?: boolean;
  /** It must be named in dualring.jsonc, runs only if a covered file changed, never at a stop. */
  network?: true;
  /** It compares with `call.baseRoot()` itself, so all that it reports is new. */
  comparesBase?: true;
}

export interface Language {
  name: string;
  /** Root-relative paths of its source files. */
  sources: RegExp;
  /** Base names of the files that make a folder a project. Sources under none belong to the root. */
  markers: readonly string[];
  /** Markers that count only where no folder above has a proper one. */
  weakMarkers?: readonly string[];
  /** Lockfiles and shared settings: a change affects every project at or below their folder. */
  inputs?: RegExp;
  /** Root-relative paths of files that hold tests. */
  tests?: RegExp;
  /** Tests can stand in any source file, so the runner always runs. */
  inlineTests?: true;
  /** Root-relative paths of what decides how tests run: runner config, scripts, set-up files. */
  harness?: RegExp;
  /** Absolute folders with the project's own executables. They go first on PATH. */
  bins?(site: Site): string[];
  /** Absolute paths whose signatures change when dependencies are installed. */
  installed?(site: Site): string[];
  env?(call: Call): Record<string, string | undefined>;
  /** If others use a project through a build that is older than its changed files, what to run. */
  staleBuild?(site: Site, changed: readonly string[]): string | undefined;
  /** What a project is called and what it needs: other projects' names or root-relative folders. */
  links?(site: Site): Links | Promise<Links>;
  tools: readonly Tool[];
  /** The first that is adopted runs the project's tests. */
  runners?: readonly TestRunner[];
}

export interface Links {
  name?: string | undefined;
  needs: readonly string[];
}

/** A row of the registry. After an edit, only the rows whose `files` match are loaded. */
export interface Entry {
  /** Every path that one of the language's `file` tools covers. Absent if it has none. */
  files?: RegExp;
  load(): Promise<{ default: Language }>;
}
