import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { treeOf } from "../../git/objects.ts";
import { findRepo, type Repo } from "../../git/repo.ts";
import { isGoverning } from "../../loop/bounds.ts";
import { situate } from "../../loop/situation.ts";
import { standingOf } from "../../loop/standing.ts";
import { startTask } from "../../loop/start.ts";
import type { Task } from "../../loop/task.ts";
import { tidy } from "../../loop/tidy.ts";
import { someOf } from "../../system/text.ts";
import { command } from "../command.ts";
import { OPENING_OPTIONS, openingOf, rootRelative } from "./opening.ts";

/** Someone who edits first and starts afterwards would otherwise converge on nothing, unawares. */
async function leftOut(repo: Repo, { head, base }: Task): Promise<string> {
  if (!head) return "";
  const paths = touchedPaths(await changesBetween(repo, await treeOf(repo, head), base)).filter((
    path,
  ) => !isGoverning(path));
  if (paths.length === 0) return "";
  return `\nEarlier uncommitted changes are the task's base, and will not be checked or reviewed: ${
    someOf(paths, 3)
  }. ` +
    "If they are the task, a person runs `dualring abandon`, then starts it with --uncommitted.";
}

export default command({
  summary: "Open a task, which needs both rings to converge",
  details: "It takes over what an agent has already changed in this turn. A cap of 0 is off.",
  example: 'dualring start add-login --goal "Users can log in with a password"',
  operands: ["<task>"],
  options: {
    blueprint: { value: "FILE", help: "the frozen blueprint that the review holds the change to" },
    uncommitted: { help: "take what you have not committed yet as part of the task" },
    ...OPENING_OPTIONS,
  },
  async run([id], options) {
    const repo = findRepo();
    const blueprint = options.blueprint === undefined
      ? undefined
      : rootRelative(repo, options.blueprint);
    await tidy(repo);
    const { uncommitted } = options;
    const task = await startTask(repo, { ...openingOf(id, options), blueprint, uncommitted });
    return {
      json: standingOf(await situate(repo)),
      text: `Started ${id}. Make the change, then run \`dualring check\`.` +
        await leftOut(repo, task),
    };
  },
});
