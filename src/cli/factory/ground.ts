import { requireBranch } from "../../factory/branch.ts";
import { ground } from "../../factory/run/ground.ts";
import { withPublishing } from "../../factory/run/publish.ts";
import type { Run } from "../../factory/run/run.ts";
import { halted } from "../../factory/run/stops.ts";
import { openBlockers } from "../../factory/trackers/tracker.ts";
import { userGit } from "../../git/git.ts";
import { command } from "../command.ts";
import { openRun } from "./open.ts";
import { typed } from "./typed.ts";

async function branchLine({ home, branch, config }: Run): Promise<string> {
  const head = await requireBranch(home, branch);
  const range = `${head}...refs/remotes/${config.remote}/${branch}`;
  const counts = await userGit(home.root).maybe(["rev-list", "--left-right", "--count", range]);
  const [ahead, behind] = counts?.split("\t") ?? [];
  const sync = !counts
    ? "unknown"
    : counts === "0\t0"
    ? "synced"
    : `ahead=${ahead} behind=${behind}`;
  return `BRANCH: ${branch} ${head} ${sync}`;
}

export default command({
  summary: "Check that a run's manifest, tracker and freeze agree",
  details: "Exits 0, 2 if the run is stopped, 3 on drift, 5 on an error.",
  example: "dualring factory ground login",
  operands: ["[run]"],
  run: ([name]) =>
    typed("GROUND: ERROR", async () => {
      const run = await openRun(name);
      const stop = halted(run);
      if (stop) {
        return {
          json: { outcome: "stop", ...stop },
          text: `GROUND: STOP ${stop.subject}`,
          exit: 2,
        };
      }
      const { board, listings, foreign, drift } = await withPublishing(run, () => ground(run));
      const own = board.children.filter((child) =>
        listings.some(({ number }) => number === child.number)
      );
      const open = own.filter(({ state }) => state === "OPEN");
      const frontier = open.filter((issue) => openBlockers(issue).length === 0).map(({ number }) =>
        number
      );
      const counts = `issues=${own.length - open.length}/${own.length} frontier=${frontier.length}`;
      const rows = [
        ...own.map((issue) =>
          `ISSUE: ${issue.number} ${issue.state.toLowerCase()} blockedBy=${
            openBlockers(issue).join() || "none"
          }`
        ),
        ...foreign.map(({ number, why }) => `FOREIGN: ${number} ${why}`),
        await branchLine(run),
        ...run.state.issues.filter(({ phase }) => phase === "ended").map(({ slug }) =>
          `UNGRADED: ${slug}`
        ),
        ...drift.length > 0 ? drift.map((fact) => `GROUND: DRIFT ${fact}`) : [
          `FRONTIER: ${frontier.join(" ")}`.trim(),
          `GROUND: OK ${counts} freeze=${run.state.freeze?.slice(0, 7) ?? "none"}`,
        ],
      ];
      const outcome = drift.length > 0 ? "drift" : "ok";
      return {
        json: { outcome, drift, frontier, foreign },
        text: rows.join("\n"),
        exit: drift.length > 0 ? 3 : 0,
      };
    }),
});
