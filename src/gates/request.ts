import type { Config } from "../config/schema.ts";
import type { Finding, GateResult, Outcome } from "../findings/schema.ts";
import type { Repo } from "../git/repo.ts";

/** What an open task remembers, for the gates that compare with earlier attempts. */
export interface TaskMemory {
  /** A folder that lives as long as the task. It may not exist yet. */
  folder: string;
  /** Findings that have blocked this task, per edit or per check. */
  blocked: readonly Pick<Finding, "file" | "rule">[];
}

export interface Progress {
  gate: string;
  state: "waiting" | "running" | Outcome;
}

/** One run of the project's tools over a change. `tree` is the worktree as it is now. */
export interface RingRequest {
  repo: Repo;
  base: string;
  tree: string;
  config: Config;
  /** The root-relative path of the task's blueprint. */
  blueprint?: string | undefined;
  task?: TaskMemory | undefined;
  /** False at a stop, where mutation and network audits never run. */
  slow: boolean;
  /** Reuse no earlier result. */
  fresh?: boolean | undefined;
  /** Run only the gate of this name. */
  only?: string | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface RingResult {
  /** The tree that was judged. It differs from the request's if a gate rewrote a file. */
  tree: string;
  gates: GateResult[];
  /**
   * Signatures, by absolute path, of what outside the tree the result depends on: the tools'
   * executables and the folders of installed dependencies. The result holds while they do.
   */
  stamps: Record<string, string>;
  /** A gate that would have run was left out because `slow` was false. */
  deferred: boolean;
}

/** The quick gates on files that were just written. */
export interface FastRequest {
  repo: Repo;
  /** Root-relative paths of files that exist. */
  files: readonly string[];
  /** The tree that old findings are measured on. Only needed once there is a finding. */
  base(): Promise<string>;
  config: Config;
}
