import { join } from "pathe";
import { anchorKind } from "../../anchors/kinds.ts";
import type { Repo } from "../../git/repo.ts";
import { currentPlan } from "../../plan/store.ts";
import { badInput } from "../../system/errors.ts";
import { exists, listDirectory } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import { someOf } from "../../system/text.ts";
import { pathFrom } from "../anchors/target.ts";

const FOLDER = "docs/plan-queues";

export const QUEUE_REF = { value: "FILE", help: "the queue, in place of the operand" } as const;

export const queuePathFor = (name: string): string => `${FOLDER}/${safeName(name)}.queue.md`;

/** The queue that is named by its file or its name; else the loaded one, or the only one. */
export function queuePath(repo: Repo, given: string | undefined): string {
  if (given !== undefined) {
    return exists(join(repo.root, queuePathFor(given)))
      ? queuePathFor(given)
      : pathFrom(repo, given);
  }
  const found = listDirectory(join(repo.root, FOLDER)).map(({ name }) => `${FOLDER}/${name}`)
    .filter((path) => anchorKind(path) === "plan-queue").sort();
  const path = currentPlan(repo)?.path ?? (found.length === 1 ? found[0] : undefined);
  if (path) return path;
  throw badInput(
    "Name the queue",
    found[0] ? `one of ${someOf(found)}` : "dualring plan new <name>",
  );
}

/** Only in its proper place is a queue guarded. */
export function guardedQueuePath(repo: Repo, given: string | undefined): string {
  const path = queuePath(repo, given);
  if (anchorKind(path) === "plan-queue") return path;
  throw badInput(
    `${path} ${exists(join(repo.root, path)) ? "is not where a queue belongs" : "does not exist"}`,
    `name a file ${FOLDER}/<name>.queue.md`,
  );
}
