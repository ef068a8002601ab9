import { describeFreeze, type Freeze, freeze } from "../../factory/checks/freeze.ts";
import { checkedSlug, checksFolder, homeOf } from "../../factory/layout.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { draftCheckAt, markdownIn } from "../../factory/run/drafts.ts";
import { publish, type PublishOptions } from "../../factory/run/publish.ts";
import { runsIn } from "../../factory/run/store.ts";
import { badInput } from "../../system/errors.ts";
import { command } from "../command.ts";
import { openRun, reasonIn } from "./open.ts";
import { typed } from "./typed.ts";

/** Checks with no run around them, for jobs that are dispatched and merged by hand. */
async function freezeAlone(run: string, options: PublishOptions): Promise<Freeze> {
  const home = homeOf();
  const drafts = markdownIn(home.root, checksFolder(run)).map((file) =>
    draftCheckAt(home.root, file)
  );
  if (drafts.length === 0) throw badInput(`no draft checks in ${checksFolder(run)}`);
  return await freeze(
    home,
    { ...options, run, drafts, files: {}, planned: [], fromCheckout: true },
    await factoryConfig(home),
  );
}

export default command({
  summary: "Try a run's draft checks, then commit them and their tests on its factory branch",
  details: "In a started run it also files the draft issues. Without one, it freezes " +
    "docs/checks/<run>/*.md. Exits 0 when frozen, 2 if a check cannot run or already passes, 5 " +
    "on an error.",
  example: "dualring factory freeze login",
  operands: ["[run]"],
  options: {
    "dry-run": { help: "only try the drafts" },
    "accept": { value: "WHY", help: "freeze although a check cannot run or already passes" },
  },
  run: ([name], flags) =>
    typed("FREEZE: ERROR", async () => {
      const options = { accept: flags.accept && reasonIn(flags.accept), dryRun: flags["dry-run"] };
      const result = name && !runsIn(homeOf()).includes(name)
        ? await freezeAlone(checkedSlug(name, "a run"), options)
        : await publish(await openRun(name), options);
      const exit = result.problems.length > 0 && !result.freeze_sha ? 2 : 0;
      return { json: result, text: describeFreeze(result).join("\n"), exit };
    }),
});
