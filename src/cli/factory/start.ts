import { homeOf, runFolder } from "../../factory/layout.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { startRun } from "../../factory/run/intake.ts";
import { advanceCommand } from "../../factory/run/stops.ts";
import { viewOf } from "../../factory/run/view.ts";
import { builderHosts as hosts } from "../../hosts/builders.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { readInput } from "./typed.ts";

export default command({
  summary: "Open a run: its branch, tracking issue and manifest",
  details: "Your checkout stays on its branch, and uncommitted work is no part of the run.",
  example: 'dualring factory start login --goal "Add password login with sessions"',
  operands: ["<run>"],
  options: {
    goal: { value: "TEXT", help: "what to build" },
    spec: { value: "FILE", help: "a finished spec, so that no agent drafts one" },
    fast: { help: "the fast lane: up to 3 issues that you draft, and no frozen checks" },
    from: { value: "REF", help: "where the factory branch begins; by default HEAD" },
    tracker: { value: "KIND", choices: ["markdown", "github"], help: "in place of the config's" },
    runner: { value: "WHERE", choices: ["local", "actions"], help: "in place of the config's" },
    strategist: { value: "ROLE", help: "in place of the config's" },
    builders: { value: "ROLE", help: "in place of the config's" },
  },
  async run([name], flags) {
    const home = homeOf();
    const spec = flags.spec === undefined ? undefined : readInput(flags.spec);
    const goal = flags.goal?.trim() || /^#+\s+(\S.*)/m.exec(spec ?? "")?.[1]?.trim();
    if (!goal) throw badInput("A run needs a goal", 'give --goal "TEXT", or a --spec with a title');
    const shop = { home, hosts, config: await factoryConfig(home) };
    const run = await startRun(shop, { ...flags, name, goal, spec });
    const drafts = run.fast ? `write its issues in ${runFolder(name)}/issues/, then: ` : "";
    return {
      json: viewOf(home, name),
      text: `RUN ${name} #${run.intake.tracking} ACTIVE on ${run.branch}\nnext: ${drafts}${
        advanceCommand(run)
      }`,
    };
  },
});
