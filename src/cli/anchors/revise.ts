import { commandOn } from "../../anchors/advice.ts";
import { recordOf } from "../../anchors/kinds.ts";
import { liftFreeze, moveFrozen } from "../../anchors/revise.ts";
import { reviseBlueprint, suspendTask } from "../../loop/control.ts";
import { badInput, refused } from "../../system/errors.ts";
import { command } from "../command.ts";
import { pathFrom, targetOf } from "./target.ts";

export default command({
  summary: "Unfreeze, retire or move a frozen file (a person's command)",
  details: "It adds a line to the file's record, which `check --base` shows to whoever reviews " +
    "the change. A task on that blueprint is suspended until `blueprint freeze`.",
  example:
    'dualring blueprint revise docs/intent-blueprints/add-login-v1.blueprint.md --why "AC-2 contradicts AC-1"',
  operands: ["[file]"],
  options: {
    "why": { value: "TEXT", help: "the reason, for the record" },
    "retire": { help: "end the freeze for good, so that the file may be deleted" },
    "move-to": { value: "FILE", help: "move the file and keep it frozen" },
  },
  async run([file], { why, retire, "move-to": destination }) {
    if (retire && destination) throw badInput("--retire and --move-to exclude each other");
    const { repo, path, task } = targetOf(file);
    const record = recordOf(path);
    if (destination) {
      const to = pathFrom(repo, destination);
      await moveFrozen(repo, path, to, why);
      if (task) await reviseBlueprint(repo, to);
      return {
        json: { file: path, record, act: "move", to },
        text: `Moved it to ${to}, still frozen. Commit ${record} too: it says where the file went.`,
      };
    }
    if (retire && task) {
      throw refused(`The open task rests on ${path}`, "finish it, or run: dualring abandon");
    }
    const act = retire ? "retire" : "revise";
    await liftFreeze(repo, path, act, why);
    if (task) suspendTask(repo, task, `blueprint revision${why ? `: ${why}` : ""}`, true);
    return {
      json: { file: path, record, act, suspended: task?.id ?? null },
      text: retire
        ? `Retired ${path}; you may delete it. Commit ${record}, and keep it until that is merged.`
        : `${task ? "The task is suspended. " : ""}Edit ${path}, then run: ${
          commandOn("freeze", path)
        }`,
    };
  },
});
