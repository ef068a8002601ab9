import { anchorKind } from "../anchors/kinds.ts";
import { type Draft, toFindings } from "../findings/finding.ts";
import { wiringSignature } from "../gates/rules/wiring.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { isUnsettled } from "../git/moves.ts";
import { nextStep } from "../loop/next.ts";
import type { Task } from "../loop/task.ts";
import { isProtected } from "./after-edit.ts";
import { block, type Decision } from "./event.ts";
import { gateFiles } from "./feedback.ts";
import { haltedNotice } from "./guard-edit.ts";
import type { News } from "./observe.ts";

/** A command that rewrites more files than this is left to the full check. */
const MOST_FILES = 200;

/** What the step did to frozen files, the config and the hooks. Older findings are not repeated. */
async function protectedFindings(
  { situation, before, changes }: News,
  task: Task,
): Promise<Draft[]> {
  const { repo, now } = situation;
  const touched = touchedPaths(changes);
  const rewired = before.settings !== wiringSignature(repo);
  if (!rewired && !touched.some(isProtected)) return [];
  const [{ checkCall }, { ruleChanges }] = await Promise.all([
    import("../anchors/pins.ts"),
    import("../loop/bounds.ts"),
  ]);
  const then = { head: now.head, branch: now.branch, ...before };
  const pins = touched.some(anchorKind) ? await checkCall(repo, then, now) : [];
  const all = await changesBetween(repo, task.base, now.tree);
  const rules = await ruleChanges(repo, task.base, now.tree, all, task);
  return [...pins, ...rules.filter(({ file = "" }) => rewired || touched.includes(file))];
}

/** Answers for files that changed outside the edit tools, as if those tools had written them. */
export async function judgeNews(news: News): Promise<Decision> {
  const { situation, before } = news;
  const { repo, task, now, parked } = situation;
  if (parked) return before.parked ? {} : { agent: `dualring: ${nextStep(situation).text}` };
  if (!task || isUnsettled(repo)) return {};

  // What a pull or a switch of branch brought is in the base by now, and is not the agent's.
  const own = before.head === now.head
    ? undefined
    : new Set(touchedPaths(await changesBetween(repo, task.base, now.tree)));
  const changes = news.changes.filter(({ path }) => own?.has(path) ?? true);
  const halted = changes.some(({ path }) => !anchorKind(path)) && haltedNotice(repo);
  if (halted) return block(halted);
  const files = changes.filter((change) => change.regular).map(({ path }) => path);
  const others = toFindings(await protectedFindings({ ...news, changes }, task));
  return await gateFiles(repo, task, files.length > MOST_FILES ? [] : files, {}, others);
}
