import { findRepo } from "../../git/repo.ts";
import { situate } from "../../loop/situation.ts";
import { standingOf } from "../../loop/standing.ts";
import { command } from "../command.ts";
import { statusPicture } from "./status-picture.ts";

export default command({
  summary: "Show where the task stands, and the one next step",
  example: "dualring status --watch",
  options: { watch: { help: "show it again whenever it changes, until Ctrl-C" } },
  async run(_, { watch, json }) {
    const look = async () => {
      const standing = standingOf(await situate(findRepo()));
      return { json: standing, text: statusPicture(standing) };
    };
    return watch ? await (await import("../watch.ts")).watch(look, json) : await look();
  },
});
