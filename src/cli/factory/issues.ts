import { homeOf } from "../../factory/layout.ts";
import { runsIn } from "../../factory/run/store.ts";
import { protocolLines } from "../../factory/trackers/tracker.ts";
import { command } from "../command.ts";
import { openRun } from "./open.ts";
import { typed } from "./typed.ts";

export default command({
  summary: "Print a run's issues from its tracker, as tab-separated TRACK and SUB lines",
  example: "dualring factory issues login",
  operands: ["[run]"],
  run: ([name]) =>
    typed("ERROR", async () => {
      const known = runsIn(homeOf()).some((one) => one === (name ?? one));
      const run = known ? await openRun(name) : undefined;
      const board = await run?.tracker.read(run.intake.tracking);
      return {
        json: board ?? null,
        text: protocolLines(board, run?.state.authors ?? []).join("\n"),
      };
    }),
});
