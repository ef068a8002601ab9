import { join } from "pathe";
import { couldNotRun, messageOf } from "../system/errors.ts";
import { decode, exists, readText, writeAtomic } from "../system/files.ts";
import { feed } from "../system/process.ts";
import { oneLine } from "../system/text.ts";
import { PATH_SEPARATOR } from "../system/which.ts";
import { decodeNames, encodeNames } from "./names.ts";
import { type Repo, statePath } from "./repo.ts";

export interface GitOptions {
  stdin?: string | Uint8Array | undefined;
  env?: Readonly<Record<string, string>> | undefined;
}

export interface GitResult {
  code: number;
  bytes: Uint8Array;
  stdout: string;
  stderr: string;
}

/** Runs git in one setting. */
export interface Git {
  /** Stdout without its last newline. Throws if git fails. */
  (args: readonly string[], options?: GitOptions): Promise<string>;
  /** For commands whose failure is an answer. */
  attempt(args: readonly string[], options?: GitOptions): Promise<GitResult>;
  /** Like a call, but `undefined` if git fails. */
  maybe(args: readonly string[], options?: GitOptions): Promise<string | undefined>;
}

async function outputOf(command: Deno.Command, stdin: GitOptions["stdin"]) {
  try {
    // This way makes no streams, which cost as much as a small git command.
    if (stdin === undefined) return await command.output();
    const child = command.spawn();
    feed(child, typeof stdin === "string" ? encodeNames(stdin) : stdin);
    return await child.output();
  } catch (error) {
    throw couldNotRun(`Cannot start git: ${messageOf(error)}`, "install git 2.38 or later");
  }
}

function gitWith(cwd: string, fixed: Record<string, string>): Git {
  const attempt: Git["attempt"] = async (args, { stdin, env } = {}) => {
    const command = new Deno.Command("git", {
      args: [...args],
      cwd,
      env: { ...fixed, ...env },
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    });
    const { code, stdout, stderr } = await outputOf(command, stdin);
    return {
      code,
      bytes: stdout,
      get stdout() {
        return (args.includes("-z") ? decodeNames : decode)(stdout).replace(/\n$/, "");
      },
      stderr: decode(stderr),
    };
  };
  const call = async (args: readonly string[], options?: GitOptions) => {
    const result = await attempt(args, options);
    if (result.code === 0) return result.stdout;
    const verb = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    throw couldNotRun(`git ${verb} failed in ${cwd}: ${oneLine(result.stderr, 600)}`);
  };
  const maybe: Git["maybe"] = async (args, options) => {
    const result = await attempt(args, options);
    return result.code === 0 ? result.stdout : undefined;
  };
  return Object.assign(call, { attempt, maybe });
}

/** git as the user would run it in a folder: their index, objects, refs and hooks. */
export const userGit = (folder: string): Git => gitWith(folder, { GIT_TERMINAL_PROMPT: "0" });

/** Whoever makes dualring's own commits, so that they need no identity of the user's. */
export const OWN_IDENTITY = {
  GIT_AUTHOR_NAME: "dualring",
  GIT_AUTHOR_EMAIL: "dualring@localhost",
  GIT_COMMITTER_NAME: "dualring",
  GIT_COMMITTER_EMAIL: "dualring@localhost",
};

/** A bare repository in the state folder. Its attributes switch every conversion off. */
export function storeFolder(repo: Repo): string {
  const store = statePath(repo, "git");
  if (!exists(join(store, "HEAD"))) {
    const config = repo.git && readText(join(repo.git.common, "config"));
    const sha256 = /^\s*objectformat\s*=\s*sha256/im.test(config ?? "");
    for (const name of ["objects", "refs"]) Deno.mkdirSync(join(store, name), { recursive: true });
    writeAtomic(join(store, "info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
    writeAtomic(
      join(store, "config"),
      sha256 ? "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n" : "",
    );
    writeAtomic(join(store, "HEAD"), "ref: refs/heads/main\n");
  }
  return store;
}

/** Settings that would let git overlook a change, or write where it should not. */
const STRICT = Object.entries({
  "core.fsmonitor": "false",
  "core.ignoreStat": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
  "core.splitIndex": "false",
  "core.safecrlf": "false",
  "core.quotePath": "false",
  "core.hooksPath": "/dev/null",
  "index.sparse": "false",
}).map(([key, value]) => `'${key}=${value}'`).join(" ");

function privateGit(repo: Repo, gitDir: string | undefined, index: string): Git {
  const store = storeFolder(repo);
  const shared = repo.git && join(repo.git.common, "objects");
  return gitWith(repo.root, {
    GIT_DIR: gitDir ?? store,
    GIT_WORK_TREE: repo.root,
    GIT_INDEX_FILE: join(store, index),
    GIT_OBJECT_DIRECTORY: join(store, "objects"),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: shared?.includes(PATH_SEPARATOR)
      ? JSON.stringify(shared)
      : shared ?? "",
    GIT_CONFIG_PARAMETERS: STRICT,
    GIT_LITERAL_PATHSPECS: "1",
    GIT_OPTIONAL_LOCKS: "1",
    ...OWN_IDENTITY,
  });
}

/**
 * git with the user's refs, objects and settings, but with an index and an object store of our
 * own. It sees every tree that dualring has noted, and works where `.git` is read-only.
 */
export const treeGit = (repo: Repo): Git => privateGit(repo, repo.git?.dir, "index");

/** Like {@linkcode treeGit}, but files go in and come out byte for byte. It sees no refs. */
export const rawGit = (repo: Repo): Git => privateGit(repo, undefined, "raw-index");

/** The fields of git's `-z` output. */
export const fields = (output: string): string[] => output.split("\0").filter(Boolean);

/** Input for git's `-z --stdin`. */
export const asFields = (items: Iterable<string>): string =>
  Array.from(items, (item) => `${item}\0`).join("");
