import { jobName } from "../../factory/layout.ts";
import { matrixOf } from "../../factory/remote/dispatch.ts";
import { dispatchedIn } from "../../factory/remote/work.ts";
import { schedule } from "../../factory/run/schedule.ts";
import { findRepo } from "../../git/repo.ts";
import { command } from "../command.ts";
import { openRun } from "./open.ts";

async function frontierOf(name: string | undefined) {
  const run = await openRun(name);
  const { state } = run;
  const away = state.issues.filter(({ phase }) =>
    phase === "running" && run.intake.runner === "actions"
  );
  return [...away, ...schedule(state).ready].map((issue) => ({
    run: run.name,
    issue: issue.number,
    job: jobName(issue.slug, issue.attempts.length + (away.includes(issue) ? 0 : 1)),
    route: run.routeFor(issue),
  }));
}

export default command({
  summary: "Print the frontier as a GitHub Actions matrix",
  details: "On a dispatch branch, that is the jobs which the branch carries.",
  example: "dualring factory matrix",
  operands: ["[run]"],
  async run([name]) {
    const matrix = matrixOf(dispatchedIn(findRepo()) ?? await frontierOf(name));
    return { json: matrix, raw: JSON.stringify(matrix) };
  },
});
