import { basename, join } from "pathe";
import { describeFreeze, freeze } from "../../factory/checks/freeze.ts";
import { checkedSlug, checksFolder, homeOf } from "../../factory/layout.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { badInput } from "../../system/errors.ts";
import { listDirectory } from "../../system/files.ts";
import { command } from "../command.ts";
import { readInput, typed } from "./typed.ts";

export default command({
  summary: "try a run's draft checks, then commit them and their tests on its factory branch",
  details: "Exits 0 when frozen, 2 if a check cannot run or already passes, 5 on an error.",
  example: "dualring factory freeze login",
  operands: ["<run>"],
  options: {
    "dry-run": { help: "only try the drafts" },
    "accept": { value: "WHY", help: "freeze although a check cannot run or already passes" },
  },
  run: ([name], flags) =>
    typed("FREEZE: ERROR", async () => {
      const [home, run] = [homeOf(), checkedSlug(name, "a run")];
      const drafts = listDirectory(join(home.root, checksFolder(run)))
        .filter((entry) => entry.name.endsWith(".md")).map((entry) => {
          const file = `${checksFolder(run)}/${entry.name}`;
          return { slug: basename(file, ".md"), file, text: readInput(join(home.root, file)) };
        });
      if (drafts.length === 0) throw badInput(`no draft checks in ${checksFolder(run)}`);
      const request = { run, drafts, files: {}, planned: [], accept: flags.accept };
      const config = await factoryConfig(home);
      const result = await freeze(home, { ...request, dryRun: flags["dry-run"] }, config);
      const exit = result.problems.length > 0 && !result.freeze_sha ? 2 : 0;
      return { json: result, text: describeFreeze(result).join("\n"), exit };
    }),
});
