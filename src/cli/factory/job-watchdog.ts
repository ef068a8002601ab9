import { toolReaderOf } from "../../factory/agents.ts";
import { describeEvidence, EVIDENCE } from "../../factory/jobs/diagnose.ts";
import { isReported, markReported } from "../../factory/jobs/files.ts";
import { Watchdog } from "../../factory/jobs/watchdog.ts";
import { homeOf } from "../../factory/layout.ts";
import { watchdogConfigSchema } from "../../factory/schema.ts";
import { builderHosts } from "../../hosts/builders.ts";
import { command } from "../command.ts";
import { knownJobs } from "./job-names.ts";
import { readConfig, typed } from "./typed.ts";

/** Some jobs ended well and others still run, so 0 keeps meaning that all are done. */
const SOME_DONE = 12;

export default command({
  summary: "Sleep until a job ends or looks stuck, then print the evidence; it never kills",
  details: "CONFIG is JSON: see schemas/watchdog-config.schema.json. Without one it watches " +
    `every job whose end it has not reported. Exits 0 ALL_DONE, ${SOME_DONE} JOB_DONE, 5 ERROR, ` +
    Object.entries(EVIDENCE).filter(([, exit]) => exit).map(([kind, exit]) => `${exit} ${kind}`)
      .join(", ") +
    ".",
  example: "dualring job watchdog",
  operands: ["[config]"],
  run: ([file]) =>
    typed("WATCHDOG: ERROR", async () => {
      const config = file ? readConfig(watchdogConfigSchema, file) : watchdogConfigSchema.parse({
        jobs: knownJobs(homeOf()).filter(({ job_dir }) => !isReported(job_dir)),
      });
      const watchdog = new Watchdog({
        stallSeconds: config.stall_after_min * 60,
        heartbeatStaleSeconds: config.heartbeat_stale_sec ?? Math.max(2 * config.sweep_sec, 90),
        reportGraceSeconds: config.report_ready_grace_sec ?? config.sweep_sec,
      }, toolReaderOf(builderHosts));
      const evidence = await watchdog.watch(config.jobs);
      for (const { id, job_dir } of config.jobs) {
        const ended = evidence.some((one) => one.id === id && one.kind.startsWith("DONE_"));
        if (ended) markReported(job_dir);
      }
      const running = config.jobs.map(({ id }) => id)
        .filter((id) => !evidence.some((found) => found.id === id));
      const worst = evidence.find(({ kind }) => kind !== "DONE_OK")?.kind;
      const outcome = worst ?? (running.length > 0 ? "JOB_DONE" : "ALL_DONE");
      const rows = [
        ...worst ? [] : [`WATCHDOG: ${outcome}`],
        ...evidence.map((one) =>
          `${one.kind === "DONE_OK" ? "" : "WATCHDOG: "}${describeEvidence(one)}`
        ),
        ...running.map((id) => `RUNNING ${id}`),
      ];
      const exit = worst ? EVIDENCE[worst] : running.length > 0 ? SOME_DONE : 0;
      return { json: { outcome, evidence, running }, text: rows.join("\n"), exit };
    }),
});
