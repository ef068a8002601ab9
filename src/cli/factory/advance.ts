import { advance } from "../../factory/run/advance.ts";
import { STAGES } from "../../factory/run/state.ts";
import { describeStop, REASONS } from "../../factory/run/stops.ts";
import { command } from "../command.ts";
import { openRun } from "./open.ts";
import { TOOL_ERROR, typed } from "./typed.ts";

const MOST_STOPS = 10;

export default command({
  summary: "Do all that needs no judgement, then say why it stopped and what to run next",
  details: "It can be killed and run again at any point; jobs go on without it. Exits " +
    Object.entries({ ...REASONS, ERROR: TOOL_ERROR }).sort((a, b) => a[1] - b[1])
      .map(([reason, exit]) => `${exit} ${reason}`).join(", ") +
    ".",
  example: "dualring factory advance login",
  operands: ["[run]"],
  options: {
    "until": { value: "STAGE", choices: STAGES, help: "end before this stage" },
    "for": { value: "SECONDS", type: "number", help: "end after about this long" },
    "keep-going": { help: "end for a held issue only once nothing else can move" },
  },
  run: ([name], flags) =>
    typed("ADVANCE: ERROR", async () => {
      const run = await openRun(name);
      const options = { until: flags.until, seconds: flags.for, keepGoing: flags["keep-going"] };
      const stops = await advance(run, options);
      const reason = stops[0]?.reason ?? "WAITING";
      const more = stops.length > MOST_STOPS ? [`and ${stops.length - MOST_STOPS} more`] : [];
      return {
        json: { run: run.name, reason, stops },
        text: [...stops.slice(0, MOST_STOPS).map(describeStop), ...more].join("\n"),
        exit: REASONS[reason],
      };
    }),
});
