import { findRepo } from "../../git/repo.ts";
import { resumeTask } from "../../loop/control.ts";
import { situate } from "../../loop/situation.ts";
import { standingOf } from "../../loop/standing.ts";
import { command } from "../command.ts";

export default command({
  summary: "Let a paused, suspended or terminated task go on (a person's decision)",
  details:
    "Spent limits are renewed, and dualring.jsonc and the hook settings are accepted as they are now.",
  example: "dualring resume",
  async run() {
    const repo = findRepo();
    const task = await resumeTask(await situate(repo));
    const standing = standingOf(await situate(repo));
    return { json: standing, text: `Resumed ${task.id}.\nNext: ${standing.next}` };
  },
});
