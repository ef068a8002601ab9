import { loadConfig } from "../config/load.ts";
import { findingsOf, isBlocker } from "../findings/finding.ts";
import type { Finding } from "../findings/schema.ts";
import { HOOK_SETTINGS, wiringOf } from "../gates/rules/wiring.ts";
import { overlayTree } from "../git/objects.ts";
import { CONFIG_FILE, type Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { hasReached, spent } from "./breakers.ts";
import { recordCheck } from "./check.ts";
import type { Limits } from "./events.ts";
import { lastResult } from "./reports.ts";
import { writeRunRecord } from "./run-record.ts";
import type { Status } from "./schema.ts";
import { baselineAt, situate, type Situation } from "./situation.ts";
import { anchorTo } from "./start.ts";
import { recordFor, requireTask } from "./store.ts";
import { current, type Task } from "./task.ts";

/** Stops work until a person looks. For a defect in the blueprint, its revision reopens the task. */
export const suspendTask = (
  repo: Repo,
  task: Task,
  reason: string,
  blueprintDefect = false,
): Task => recordFor(repo, task, { type: "suspend", reason, blueprintDefect });

/** Lets the agent end its turn, on record as not converged. */
export function pauseTask({ repo, task, now }: Situation, why: string): Task {
  if (!task) throw refused("No task is open, so there is nothing to pause", "just end the turn");
  return recordFor(repo, task, { type: "pause", why, tree: now.tree });
}

/** Pins the task to a blueprint that a person has revised and frozen again. */
export async function reviseBlueprint(repo: Repo, path: string, version?: string): Promise<Task> {
  const { task, now } = await situate(repo);
  const blueprint = await anchorTo(repo, path, now.tree, version);
  return recordFor(repo, requireTask(task), { type: "blueprint-revised", blueprint });
}

/** The configured limits, with a fresh allowance for each one that is spent or nearly so. */
function renewed(task: Task, configured: Limits): Limits {
  const limits = { ...configured, ...task.overrides };
  for (
    const [name, used] of Object.entries(spent(task)) as [keyof ReturnType<typeof spent>, number][]
  ) {
    if (limits[name] === 0) continue;
    const halts = task.tripped && !task.tripped.manual && hasReached(task, name, 0.8);
    if (halts || used >= limits[name]) limits[name] += Math.ceil(used);
  }
  return limits;
}

/** A person's go-ahead: it lifts a pause or a breaker, and accepts their config and hook settings. */
export async function resumeTask({ repo, task: open, now }: Situation): Promise<Task> {
  const task = requireTask(open);
  const limits = renewed(task, (await loadConfig(repo)).limits);
  const base = await overlayTree(repo, task.base, now.tree, [CONFIG_FILE, ...HOOK_SETTINGS]);
  const { head, branch, safe } = task;
  return recordFor(
    repo,
    task,
    { type: "moved", base, head, branch, safe },
    { type: "resume", accepted: { limits, wiring: await wiringOf(repo) } },
  );
}

/** Ends the open task without converging it, and writes its run record. No file is touched. */
export async function closeTask(
  situation: Situation,
  status: Exclude<Status, "converged">,
  why: string,
) {
  const { repo } = situation;
  const now = await baselineAt(repo, situation.now);
  const task = recordFor(repo, requireTask(situation.task), { type: "closed", status, why, now });
  return { task, ...writeRunRecord(repo, task) };
}

function findFinding(findings: readonly Finding[], id: string): Finding {
  const finding = findings.find((one) => one.id === id);
  if (finding) return finding;
  throw badInput(
    `The last check and review have no finding ${JSON.stringify(id)}`,
    "dualring check",
  );
}

/** Lets a finding through, or turns a blocker that depends on intent into a question. */
export function excuseFinding(
  { repo, task: open, now }: Situation,
  type: "waive" | "contest",
  id: string,
  why: string,
): { finding: Finding; trailer: string } {
  const trailer = `Dualring-${type === "waive" ? "Waive" : "Contest"}: ${id} ${why}`;
  if (!open) {
    throw refused("No task is open", `for \`check --base\`, add the commit trailer \`${trailer}\``);
  }
  const result = lastResult(repo);
  const finding = findFinding(
    [...findingsOf(result?.gates ?? []), ...open.verdict?.findings ?? []],
    id,
  );
  if (type === "contest" && !(isBlocker(finding) && finding.contestable)) {
    throw refused(
      isBlocker(finding)
        ? `${id} (${finding.rule}) does not depend on intent, so it cannot be contested`
        : `${id} does not block, so there is nothing to contest`,
      "fix it, or end the turn with `dualring pause --why TEXT`",
    );
  }
  const task = recordFor(repo, open, { type, finding, why });
  const fresh = result?.tree === now.tree && current(task.check, task, now.tree);
  if (fresh) recordCheck(repo, task, result);
  return { finding, trailer };
}
