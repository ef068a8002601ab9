import type { RingRequest, RingResult } from "../gates/request.ts";
import { outcomeOf } from "../findings/finding.ts";
import { wiringSignature } from "../gates/rules/wiring.ts";
import { type Repo, statePath } from "../git/repo.ts";
import { readDerived, signature, writeDerived } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { buildId } from "../system/self.ts";
import type { Task } from "./task.ts";

interface Kept {
  /** Covers the result too, so an edited file is a miss. */
  key: string;
  result: RingResult;
}

const fileOf = (repo: Repo) => statePath(repo, "report.json");

const keyFor = (request: RingRequest, task: Task | undefined, result: RingResult) =>
  keyOf([
    [buildId(), request.base, request.config, wiringSignature(request.repo)],
    [task?.startedAt, task?.blueprint, task?.wiring],
    result,
  ]);

export const keepResult = (request: RingRequest, task: Task | undefined, result: RingResult) =>
  writeDerived(fileOf(request.repo), { key: keyFor(request, task, result), result } satisfies Kept);

/** The latest result of the ring, if it judged this very change with the tools that are here now. */
export function keptResult(request: RingRequest, task: Task | undefined): RingResult | undefined {
  const { key, result } = readDerived<Kept>(fileOf(request.repo)) ?? {};
  const holds = result?.tree === request.tree && key === keyFor(request, task, result) &&
    Object.entries(result.stamps).every(([path, was]) => signature(path) === was);
  return holds ? result : undefined;
}

/** The latest result of the ring, whatever it judged. */
export const lastResult = (repo: Repo): RingResult | undefined =>
  readDerived<Kept>(fileOf(repo))?.result;

export const couldNotFinish = (result: RingResult): boolean =>
  outcomeOf(result.gates) === "could-not-run";
