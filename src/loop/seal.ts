import { keyOf } from "../system/hash.ts";
import type { CheckEvidence, Verdict } from "./events.ts";
import type { Task } from "./task.ts";

type Unsealed = Omit<CheckEvidence, "seal"> | Omit<Verdict, "seal">;

/**
 * A checksum over what a result decides. It holds no secret: it catches an edited or copied line
 * in the journal, not someone who sets out to compute it.
 */
export function sealOf(task: Task, result: Unsealed): string {
  const decided = "verdict" in result
    ? [result.verdict, result.source.kind, result.rulings.map((one) => [one.id, one.acceptable])]
    : [result.outcome, result.deferred, result.questions];
  return keyOf([task.id, task.startedAt, result.base, result.tree, decided]);
}

export const sealed = <Result extends Unsealed>(task: Task, result: Result) => ({
  ...result,
  seal: sealOf(task, result),
});
