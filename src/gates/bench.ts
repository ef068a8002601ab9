import { join } from "pathe";
import type { Config } from "../config/schema.ts";
import { type Change, touchedPaths } from "../git/diff.ts";
import { treeGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import type { Scratch } from "../git/scratch.ts";
import { signature } from "../system/files.ts";
import { Cache } from "./cache.ts";
import { programOf, type Setting } from "./call.ts";
import { examine } from "./examine.ts";
import type { Job } from "./job.ts";
import { Checkout, inFolder } from "./site.ts";
import { Turns } from "./tests/turns.ts";
import type { Definition, Issue } from "./tool.ts";

export interface BenchOptions {
  repo: Repo;
  config: Config;
  base: string;
  fresh?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/** Keeps a byte order mark, which a formatter may care about. */
const exact = new TextDecoder("utf-8", { ignoreBOM: true });

/** The worktree, the base and the scratch checkouts that one run of gates shares. */
export class Bench implements Setting {
  readonly repo: Repo;
  readonly config: Config;
  readonly base: string;
  readonly signal: AbortSignal | undefined;
  readonly head: Checkout;
  readonly cache: Cache;
  readonly turns = new Turns();
  /** Signatures of the executables and installed dependencies that were used, by path. */
  readonly stamps: Record<string, string> = {};
  /** What differs from the base. After an edit it holds only what the comparison needs. */
  changes: readonly Change[] = [];
  timeoutSeconds?: number;
  readonly #scratches = new Map<string, Promise<Scratch>>();
  readonly #baseTexts = new Map<string, Promise<string | undefined>>();

  constructor({ repo, config, base, fresh, signal }: BenchOptions) {
    this.repo = repo;
    this.config = config;
    this.base = base;
    this.signal = signal;
    this.head = new Checkout(repo.root);
    this.cache = new Cache(repo, fresh);
  }

  /** A file's text at the base, by the name that it has there. */
  baseText(path: string): Promise<string | undefined> {
    const text = this.#baseTexts.get(path) ??
      treeGit(this.repo).attempt(["cat-file", "blob", `${this.base}:${path}`])
        .then(({ code, bytes }) => code === 0 ? exact.decode(bytes) : undefined);
    this.#baseTexts.set(path, text);
    return text;
  }

  /** A scratch checkout of a tree. All who name the same `use` share it until `close`. */
  async checkout(tree: string, use = "tools"): Promise<Checkout> {
    const scratch = this.#scratches.get(tree + use) ??
      import("../git/scratch.ts").then(({ createScratch }) =>
        createScratch(this.repo, tree, touchedPaths(this.changes))
      );
    this.#scratches.set(tree + use, scratch);
    return new Checkout((await scratch).root, this.repo.root);
  }

  baseRoot = async (): Promise<string> => (await this.checkout(this.base)).root;

  /** What a job's result depends on besides the tree: the tool, its settings, what is installed. */
  identity(job: Job<Definition>): unknown {
    const site = this.head.site(job.dir, job.from);
    const program = programOf(job, site);
    const paths = [...program?.slice(0, 1) ?? [], ...job.language.installed?.(site) ?? []];
    const custom = this.config.gates.custom.find(({ name }) => name === job.tool.name);
    const signatures = paths.map((path) => this.stamps[path] ??= signature(path));
    return [job.gate, job.settings, custom, program, signatures];
  }

  /** The key of a tool's issues on a tree. What a project's tool finds does not depend on `files`. */
  issuesKey(job: Job, tree: string, files: readonly string[]): unknown {
    return ["issues", this.identity(job), tree, job.tool.scope === "project" ? [] : files];
  }

  /** Runs a tool. A project's own gate may be a test suite, so it takes turns like one. */
  examine(job: Job, checkout: Checkout, files: readonly string[]): Promise<Issue[]> {
    const step = () => examine(this, job, checkout, files);
    if (job.tool.kind !== "custom" || job.tool.scope === "file") return step();
    return checkout === this.head ? this.turns.together(step) : this.turns.alone(step);
  }

  /** Signatures of the config files that a job can see in the worktree. */
  configSignatures(job: Job): string[] {
    return this.head.site(job.dir, job.from).upward
      .flatMap((folder) => job.tool.configs?.map((name) => inFolder(folder, name)) ?? [])
      .map((path) => signature(join(this.repo.root, path)));
  }

  async close(): Promise<void> {
    for (const made of await Promise.allSettled(this.#scratches.values())) {
      if (made.status === "fulfilled") made.value.remove();
    }
  }
}
