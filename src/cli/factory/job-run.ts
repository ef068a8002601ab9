import { basename, dirname, resolve } from "pathe";
import { markReported } from "../../factory/jobs/files.ts";
import { awaitExit, startJob } from "../../factory/jobs/start.ts";
import { homeOf } from "../../factory/layout.ts";
import { realPath, type Repo, statePath } from "../../git/repo.ts";
import { exists, readText, stat } from "../../system/files.ts";
import { keyOf, safeName } from "../../system/hash.ts";
import { oneLine, stamp } from "../../system/text.ts";
import { command, type Output } from "../command.ts";
import { typed } from "./typed.ts";

const [BAD_USAGE, MISSING] = [64, 127];

const failed = (exit: number, error: string): Output => (
  { json: { ok: false, outcome: "error", error }, text: `RUNJOB: ERROR ${error}`, exit }
);

/** Lets `job list`, the watchdog and the sweep find a job whose folder is elsewhere. */
function register(home: Repo, jobDir: string): void {
  if (!home.git || jobDir.startsWith(`${home.state}/jobs/`)) return;
  const link = statePath(home, "jobs", keyOf(jobDir, 6), basename(jobDir));
  Deno.mkdirSync(dirname(link), { recursive: true });
  if (!exists(link)) Deno.symlinkSync(jobDir, link, { type: "junction" });
}

export default command({
  summary: "Start a command or a builder as a job that outlives this command",
  details: "Exits 0 once the job runs, or with --wait as the job does. 64 is bad usage, and 127 " +
    "a missing folder, file or program.",
  example: "dualring job run --name tests --workdir . -- npm test",
  operands: ["[argv...]"],
  options: {
    "name": { value: "NAME", help: "keep the job's files in .dualring/jobs/NAME" },
    "job-dir": { value: "DIR", help: "keep them here instead" },
    "workdir": { value: "DIR", help: "where the job runs; by default here" },
    "agent": { value: "ROLE", help: "in place of argv: a builder, such as codex/best" },
    "backend": { value: "LABEL", help: "what to record as the backend" },
    "report-path": { value: "FILE", help: "the report that the job must end with a STATUS line" },
    "events-file": { value: "FILE", help: "where its stdout goes" },
    "stdin-file": { value: "FILE", help: "its input, such as a builder's prompt" },
    "heartbeat-sec": { value: "N", type: "number", help: "30 by default" },
    "sandbox-env": { help: "keep its temporary files and uv's cache inside the workdir" },
    "wait": { help: "wait for the job's end" },
  },
  run: ([argv], flags) =>
    typed("RUNJOB: ERROR", async () => {
      const path = (given: string | undefined) => given ? resolve(given) : undefined;
      const [workdir, stdinFile] = [resolve(flags.workdir ?? "."), path(flags["stdin-file"])];
      if (!flags.agent === (argv.length === 0)) {
        return failed(BAD_USAGE, "give either a command after -- or --agent");
      }
      if (flags.agent && !stdinFile) return failed(BAD_USAGE, "--agent needs --stdin-file");
      if (!stat(workdir)?.isDirectory) return failed(MISSING, `workdir missing: ${workdir}`);
      if (stdinFile && !exists(stdinFile)) {
        return failed(MISSING, `stdin file missing: ${stdinFile}`);
      }
      const home = homeOf();
      const name = safeName(flags.name ?? `${stamp().toLowerCase()}-${Deno.pid}`);
      const jobDir = realPath(path(flags["job-dir"]) ?? statePath(home, "jobs", name));
      const request = {
        jobDir,
        workdir,
        stdinFile,
        reportPath: path(flags["report-path"]),
        eventsFile: path(flags["events-file"]),
        heartbeatSeconds: flags["heartbeat-sec"],
        sandboxEnv: flags["sandbox-env"],
      };
      const startBuilder = async (role: string) => {
        const { factoryConfig, resolveRole } = await import("../../factory/routing.ts");
        const { startAgent } = await import("../../factory/jobs/agent.ts");
        const { builderHosts: hosts } = await import("../../hosts/builders.ts");
        const config = await factoryConfig(home);
        const route = resolveRole(role, config, hosts);
        return await startAgent({ home, config, hosts }, { ...request, route, hooks: true });
      };
      const meta = flags.agent
        ? await startBuilder(flags.agent)
        : await startJob({ ...request, command: argv, backend: flags.backend });
      register(home, jobDir);
      if (!meta.child_pid) return failed(MISSING, oneLine(readText(meta.stderr_file) ?? ""));
      const job = `${basename(jobDir)} job_dir=${jobDir}`;
      if (!flags.wait) return { json: meta, text: `RUNJOB: STARTED ${job}` };
      const exit = await awaitExit(jobDir);
      if (!exit) return failed(137, `the wrapper of ${job} died`);
      markReported(jobDir);
      const text = `RUNJOB: ENDED ${job} exit_code=${exit.exit_code}`;
      return { json: { ...meta, ...exit }, text, exit: exit.exit_code };
    }, BAD_USAGE),
});
