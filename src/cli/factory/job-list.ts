import { toolReaderOf } from "../../factory/agents.ts";
import { activityOf } from "../../factory/jobs/activity.ts";
import { readExit, readMeta, wrapperLives } from "../../factory/jobs/files.ts";
import { homeOf } from "../../factory/layout.ts";
import { builderHosts } from "../../hosts/builders.ts";
import { oneLine, shellCommand } from "../../system/text.ts";
import { command } from "../command.ts";
import { knownJobs } from "./job-names.ts";

export default command({
  summary: "List this checkout's jobs, with the state and last command of each",
  example: "dualring job list",
  run() {
    const jobs = knownJobs(homeOf()).flatMap(({ id, job_dir }) => {
      const lives = wrapperLives(job_dir);
      const [meta, exit] = [readMeta(job_dir), readExit(job_dir)];
      if (!meta) return [];
      const ended = exit?.killed ? "killed" : exit?.exit_code === 0 ? "done" : "failed";
      const { commands } = activityOf(meta.events_file, toolReaderOf(builderHosts));
      return [{
        ...meta,
        id,
        state: exit ? ended : lives ? "running" : "dead",
        exit_code: exit?.exit_code ?? null,
        last_command: commands.at(-1) ?? null,
      }];
    });
    const width = Math.max(...jobs.map(({ id }) => id.length));
    const rows = jobs.map(({ id, state, exit_code, last_command, command }) =>
      [
        id.padEnd(width),
        `${state}${exit_code ? ` (${exit_code})` : ""}`.padEnd(12),
        oneLine(last_command ?? shellCommand(command), 80),
      ].join("  ")
    );
    return { json: { jobs }, text: rows.join("\n") || "No jobs." };
  },
});
