import { join, relative, resolve } from "pathe";
import type { Config } from "../config/schema.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { couldNotRun, Failure } from "../system/errors.ts";
import { safeName } from "../system/hash.ts";
import { describeEnding, run, type RunResult } from "../system/process.ts";
import { NESTED } from "../system/self.ts";
import { type TempFolder, tempFolder } from "../system/temp.ts";
import { pathArgument } from "../system/text.ts";
import { PATH_SEPARATOR, searchPath, which } from "../system/which.ts";
import type { Job } from "./job.ts";
import type { Checkout, Site } from "./site.ts";
import type { Call, Definition } from "./tool.ts";

/** What every run of a tool needs. */
export interface Setting {
  repo: Repo;
  config: Config;
  signal?: AbortSignal | undefined;
  /** The default deadline, if it is not the config's. */
  timeoutSeconds?: number;
  baseRoot?(): Promise<string>;
}

/** A tool gave no answer for a reason that its output has no part in. */
export class Unavailable extends Failure {
  constructor(readonly why: "missing" | "timed-out", message: string, hint: string) {
    super("could-not-run", message, [hint]);
  }
}

/** Hooks of git set these, and they would point a tool's own git at the user's index. */
const GIT_PLACES = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

type Program = Pick<Job<Definition>, "tool" | "language" | "settings">;

const pathFor = (job: Program, site: Site) => [
  ...job.language.bins?.(site) ?? [],
  ...searchPath(),
];

/** The start of a job's argv: empty for a built-in analysis, `undefined` if it is not installed. */
export function programOf(job: Program, site: Site): string[] | undefined {
  const wanted = job.settings.program ?? job.tool.program;
  if (wanted === undefined) return [];
  if (typeof wanted === "function") return wanted(site);
  const [name = "", ...rest] = [wanted].flat();
  const found = name.includes("/") ? resolve(site.root, name) : which(name, pathFor(job, site));
  return found === undefined ? undefined : [found, ...rest];
}

export const installHint = ({ install, name }: Definition, site: Site): string =>
  typeof install === "function" ? install(site) : install ?? `install ${name}`;

export const deadlineMs = (setting: Setting, job: Job<Definition>): number =>
  1000 * (job.settings.timeoutSeconds ?? job.tool.timeoutSeconds ??
    Math.min(setting.timeoutSeconds ?? Infinity, setting.config.gates.timeoutSeconds));

/** The error for output that holds no report. */
export const noReport = (name: string, output: RunResult): Failure =>
  couldNotRun(`${name} ${describeEnding(output)}`, `run ${name} by hand and repair what stops it`);

function checked(name: string, output: RunResult, install: () => string): RunResult {
  if (output.ended === "exited") return output;
  const message = `${name} ${describeEnding(output)}`;
  if (output.ended === "not-started") throw new Unavailable("missing", message, install());
  if (output.ended !== "timed-out") throw noReport(name, output);
  throw new Unavailable(
    "timed-out",
    message,
    `raise the timeoutSeconds of ${name} in dualring.jsonc`,
  );
}

/** Lends `step` a call of the job's tool on root-relative files, and cleans up after it. */
export async function withCall<T>(
  setting: Setting,
  job: Job<Definition>,
  checkout: Checkout,
  files: readonly string[],
  step: (call: Call) => T | Promise<T>,
): Promise<T> {
  const site = checkout.site(job.dir, job.from);
  const { name } = job.tool;
  const install = () => installHint(job.tool, site);
  const program = programOf(job, site);
  if (!program) {
    throw new Unavailable(
      "missing",
      `${name} is ${job.adoption.why}, but is not installed`,
      install(),
    );
  }
  const endsAt = Date.now() + deadlineMs(setting, job);
  let temp: TempFolder | undefined;
  const call: Call = {
    ...site,
    files: files.map((file) => pathArgument(relative(site.cwd, join(site.root, file)))),
    get temp() {
      return (temp ??= tempFolder()).path;
    },
    get cache() {
      const side = site.root === site.worktree ? "head" : "scratch";
      const folder = statePath(setting.repo, "cache", "tools", safeName(job.gate), side);
      Deno.mkdirSync(folder, { recursive: true });
      return folder;
    },
    baseRoot: () => setting.baseRoot?.() ?? Promise.reject(couldNotRun(`${name} has no base`)),
    relative(path) {
      if (path === "") return "";
      const plain = path.startsWith("file://") ? decodeURIComponent(new URL(path).pathname) : path;
      return relative(site.root, resolve(site.cwd, plain));
    },
    async exec(args, options = {}) {
      const argv = options.program
        ? [...options.program, ...args]
        : [...program, ...args, ...job.settings.args ?? []];
      const output = await run(options.wrap?.(argv) ?? argv, {
        cwd: site.cwd,
        stdin: options.stdin,
        signal: setting.signal,
        timeoutMs: Math.max(1, endsAt - Date.now()),
        env: {
          ...Object.fromEntries(
            [...GIT_PLACES, "FORCE_COLOR", "CLICOLOR_FORCE"].filter((key) => Deno.env.has(key))
              .map((key) => [key, undefined]),
          ),
          [NESTED]: "1",
          NO_COLOR: "1",
          PWD: site.cwd,
          PATH: pathFor(job, site).join(PATH_SEPARATOR),
          ...job.tool.bare ? {} : job.language.env?.(call),
          ...job.tool.env,
          ...options.env,
          ...job.settings.env,
        },
      });
      return checked(name, output, install);
    },
  };
  try {
    return await step(call);
  } finally {
    temp?.remove();
  }
}

/** A tool's text without the checkout's path, so that it reads the same from any checkout. */
export const portable = (text: string, site: Site): string =>
  [site.root, site.worktree].reduce(
    (rest, root) => rest.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, ""),
    text,
  );
