import { basename, dirname, join, resolve } from "pathe";
import { anchorKind, subjectOf } from "../../anchors/kinds.ts";
import { blueprintPathFor } from "../../anchors/template.ts";
import { findRepo, inRepo, realPath, type Repo } from "../../git/repo.ts";
import { openTask } from "../../loop/state.ts";
import { readState } from "../../loop/store.ts";
import type { Task } from "../../loop/task.ts";
import { badInput } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";

export interface Target {
  repo: Repo;
  /** Root-relative. */
  path: string;
  /** The open task, if this file is its blueprint. */
  task: Task | undefined;
  /** Trees in which the open task saw the file. */
  bases: string[];
}

/** A path as typed, from here or from the root, as messages print it. */
export function pathFrom(repo: Repo, given: string): string {
  const places = [resolve(given), resolve(repo.root, given)].map((file) => {
    const entry = join(realPath(dirname(file)), basename(file));
    // A frozen file that was swapped for a link must still be named by its own path.
    return anchorKind(inRepo(repo, entry) ?? "") ? entry : realPath(entry);
  });
  const anchored = (file: string) => anchorKind(inRepo(repo, file) ?? "");
  const file = places.find(exists) ?? places.findLast(anchored) ?? places[0] ?? "";
  const path = inRepo(repo, file);
  if (path) return subjectOf(path);
  throw badInput(`${given} is not a file inside ${repo.root}`, "run this in the file's project");
}

/** The anchor that an operand names: a file, the task that it was made for, or the open task's. */
export function targetOf(given: string | undefined, repo = findRepo()): Target {
  const open = openTask(readState(repo));
  const byTask = given && !anchorKind(given) && blueprintPathFor(given);
  const path = byTask && exists(join(repo.root, byTask))
    ? byTask
    : given === undefined
    ? open?.blueprint?.path
    : pathFrom(repo, given);
  if (!path) throw badInput("No open task has a blueprint", "name the file");
  const task = open?.blueprint?.path === path ? open : undefined;
  if (!task && !anchorKind(path)) {
    throw badInput(
      exists(join(repo.root, path)) ? `${path} cannot be frozen` : `${path} does not exist`,
      "name a *.blueprint.md below intent-blueprints/, a *.queue.md below plan-queues/, " +
        "a DESIGN.md, an openapi or swagger file, or a check file below docs/checks/",
    );
  }
  const started = open && !open.implicit ? [open.base] : [];
  return {
    repo,
    path,
    task,
    bases: [...started, ...task?.blueprint ? [task.blueprint.pinned] : []],
  };
}
