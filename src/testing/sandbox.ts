import assert from "node:assert/strict";
import { dirname, join, resolve } from "pathe";
import { decode, encode } from "../system/files.ts";
import { feed } from "../system/process.ts";
import { PATH_SEPARATOR, searchPath, which } from "../system/which.ts";

export const PROJECT = resolve(import.meta.dirname ?? ".", "../..");
/** The command under test: the build, or an executable that a release is about to publish. */
export const DUALRING = Deno.env.get("DUALRING_BIN") ?? join(PROJECT, "dist/dualring");

const WINDOWS = Deno.build.os === "windows";
const SH = WINDOWS ? which("sh") ?? "sh" : "/bin/sh";
const SYSTEM_PATH = WINDOWS ? searchPath() : ["/usr/bin", "/bin"];

/** Deno's own cache, shared by all sandboxes so that each does not compile the bundle again. */
const DENO_DIR = join(PROJECT, "dist/deno-cache");

export type Files = Record<string, string | Uint8Array>;

export interface CallOptions {
  /** Relative to the sandbox's root. */
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
}

export interface Called {
  code: number;
  stdout: string;
  stderr: string;
  /** Both streams, for a match or an assertion's message. */
  output: string;
  /** Stdout, parsed. */
  // deno-lint-ignore no-explicit-any
  json: any;
}

/** A scratch repository with its own HOME and a cleared environment. Use it with `using`. */
export class Sandbox {
  readonly folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "dualring-test-" }));
  readonly home = join(this.folder, "home");
  /** First on PATH. */
  readonly bin = join(this.folder, "bin");
  readonly root: string;
  readonly env: Record<string, string>;

  constructor(name = "repo") {
    this.root = join(this.folder, name);
    const tmp = join(this.folder, "tmp");
    for (const folder of [this.root, this.home, this.bin, tmp]) Deno.mkdirSync(folder);
    const ending = WINDOWS ? ".exe" : "";
    Deno.symlinkSync(DUALRING, join(this.bin, `dualring${ending}`));
    Deno.symlinkSync(Deno.execPath(), join(this.bin, `deno${ending}`));
    Deno.writeTextFileSync(
      join(this.home, ".gitconfig"),
      "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
    );
    this.env = {
      ...WINDOWS && { SystemRoot: Deno.env.get("SystemRoot") ?? "", TEMP: tmp },
      PATH: [this.bin, ...SYSTEM_PATH].join(PATH_SEPARATOR),
      HOME: this.home,
      TMPDIR: tmp,
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      DENO_DIR,
      DENO_NO_UPDATE_CHECK: "1",
    };
  }

  /** A git repository on `main`, with the files as its first commit. */
  static async repo(files: Files = { "README.md": "sample\n" }, name?: string): Promise<Sandbox> {
    const box = new Sandbox(name);
    box.write(files);
    await box.sh("git init -q --template= . && git add -A && git commit -q --allow-empty -m base");
    return box;
  }

  path(relative: string): string {
    return resolve(this.root, relative);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.path(name)), { recursive: true });
      Deno.writeFileSync(this.path(name), typeof content === "string" ? encode(content) : content);
    }
  }

  /** The file's exact text, with any BOM. */
  read(name: string): string {
    return Deno.readTextFileSync(this.path(name));
  }

  /** Puts a shell script on PATH. */
  script(name: string, body: string): void {
    Deno.writeTextFileSync(join(this.bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    if (WINDOWS) Deno.writeTextFileSync(join(this.bin, `${name}.cmd`), `@sh "%~dp0${name}" %*\r\n`);
  }

  /** Starts a program without waiting for it. */
  spawn(argv: string[], { cwd = ".", env, stdin }: CallOptions = {}): Deno.ChildProcess {
    const child = new Deno.Command(argv[0] ?? "", {
      args: argv.slice(1),
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      clearEnv: true,
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    if (stdin !== undefined) feed(child, encode(stdin));
    return child;
  }

  async call(argv: string[], options?: CallOptions): Promise<Called> {
    const result = await this.spawn(argv, options).output();
    const [stdout, stderr] = [decode(result.stdout), decode(result.stderr)];
    const called = { code: result.code, stdout, stderr, output: stdout + stderr };
    return Object.defineProperty(called, "json", {
      get: () => stdout ? JSON.parse(stdout) : assert.fail(`no JSON was printed: ${stderr}`),
    }) as Called;
  }

  /** Runs the built command. */
  dualring(...args: string[]): Promise<Called> {
    return this.call([DUALRING, ...args]);
  }

  /** Runs the built command and asserts its exit status. */
  async expect(code: number, ...args: string[]): Promise<Called> {
    const called = await this.dualring(...args);
    assert.equal(called.code, code, `dualring ${args.join(" ")}: ${called.code}\n${called.output}`);
    return called;
  }

  /** Runs a shell command that must succeed, and gives its trimmed stdout. */
  async sh(script: string, options?: CallOptions): Promise<string> {
    const called = await this.call([SH, "-ec", script], options);
    assert.equal(called.code, 0, `${script}\n${called.output}`);
    return called.stdout.trim();
  }

  async commit(files: Files = {}, message = "change"): Promise<string> {
    this.write(files);
    return await this.sh('git add -A; git commit -q --allow-empty -m "$M"; git rev-parse HEAD', {
      env: { M: message },
    });
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.folder, { recursive: true });
  }
}
