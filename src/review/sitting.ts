import type { Repo } from "../git/repo.ts";
import { withReviewLock } from "../loop/reviewing.ts";
import type { AgentRunner } from "../system/agent.ts";
import type { Session } from "./leg.ts";
import { type ProgressOptions, withProgress } from "./progress.ts";
import { withWorkspace } from "./workspace.ts";

/** What a command hands to any kind of review. */
export interface Surroundings {
  repo: Repo;
  runner: AgentRunner;
  /** Takes progress and diagnostics. */
  note(text: string): void;
  progressFile?: string | undefined;
}

export interface Sitting {
  start: ProgressOptions["start"];
  /** What reviewers may read. */
  tree: string | undefined;
  extras?: Record<string, string>;
}

/** Runs a review of the open task once any other has ended. */
export const inTurn = <T>({ repo, note }: Surroundings, review: () => Promise<T>): Promise<T> =>
  withReviewLock(repo, review, () => note("Waiting for the review that is already running."));

const HEARTBEAT_SECONDS = 30;

/** Runs a review with its progress journal and its copy of the tree. */
export function withSession<T>(
  { repo, runner, note, progressFile }: Surroundings,
  { start, tree, extras = {} }: Sitting,
  step: (session: Session) => Promise<T>,
): Promise<T> {
  const asked = Number(Deno.env.get("HETERO_HEARTBEAT"));
  const heartbeatSeconds = asked >= 0.1 && asked <= 3600 ? asked : HEARTBEAT_SECONDS;
  return withProgress(
    repo,
    { start, file: progressFile, note },
    (progress) =>
      withWorkspace(
        repo,
        tree,
        extras,
        (cwd) => step({ runner, cwd, progress, heartbeatSeconds, legs: [] }),
      ),
  );
}
