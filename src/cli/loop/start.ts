import { findRepo } from "../../git/repo.ts";
import { situate } from "../../loop/situation.ts";
import { standingOf } from "../../loop/standing.ts";
import { startTask } from "../../loop/start.ts";
import { tidy } from "../../loop/tidy.ts";
import { command } from "../command.ts";
import { OPENING_OPTIONS, openingOf, rootRelative } from "./opening.ts";

export default command({
  summary: "Open a task, which needs both rings to converge",
  details: "It takes over what an agent has already changed in this turn. A cap of 0 is off.",
  example: 'dualring start add-login --goal "Users can log in with a password"',
  operands: ["<task>"],
  options: {
    blueprint: { value: "FILE", help: "the frozen blueprint that the review holds the change to" },
    ...OPENING_OPTIONS,
  },
  async run([id], options) {
    const repo = findRepo();
    const blueprint = options.blueprint === undefined
      ? undefined
      : rootRelative(repo, options.blueprint);
    await tidy(repo);
    await startTask(repo, { ...openingOf(id, options), blueprint });
    return {
      json: standingOf(await situate(repo)),
      text: `Started ${id}. Make the change, then run \`dualring check\`.`,
    };
  },
});
