import { loadConfig } from "../config/load.ts";
import type { Finding, GateResult } from "../findings/schema.ts";
import { fastGate } from "../gates/fast.ts";
import type { Repo } from "../git/repo.ts";
import type { Task } from "../loop/task.ts";
import type { Decision } from "./event.ts";
import { editedPaths, type Seen } from "./seen.ts";

/** Runs the fast gate on files that an agent wrote, and answers with that and any other findings. */
export async function gateFiles(
  repo: Repo,
  task: Task,
  files: readonly string[],
  { parked, head, tree }: Seen,
  others: readonly Finding[] = [],
): Promise<Decision> {
  const base = async () =>
    parked ? await (await import("../git/objects.ts")).treeOf(repo, head ?? null) : task.base;
  const gates: GateResult[] = files.length > 0
    ? await fastGate(
      { repo, files, base, config: await loadConfig(repo, task.base) },
      tree ? { tree, edited: () => editedPaths(repo) } : undefined,
    )
    : [];
  const findings = [...others, ...gates.flatMap((gate) => gate.findings)];
  if (findings.length === 0 && gates.every((gate) => gate.passed)) return {};
  const { newsOfGates, objectTo } = await import("./objection.ts");
  return { ...objectTo(repo, parked ? undefined : task, findings), ...newsOfGates(repo, gates) };
}
