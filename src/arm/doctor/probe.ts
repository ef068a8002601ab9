/** Runs installed hooks as their host would, on a scratch project, so that no record changes. */
import { join } from "pathe";
import { parseJsonc } from "../../config/jsonc.ts";
import { CONFIG_FILE, type Repo } from "../../git/repo.ts";
import { fieldsOf } from "../../hosts/hook-adapter.ts";
import { type HostSetup, NOT_RUN } from "../../hosts/setup.ts";
import { readText } from "../../system/files.ts";
import { describeEnding, run, type RunResult } from "../../system/process.ts";
import { withTempFolder } from "../../system/temp.ts";
import { oneLine } from "../../system/text.ts";
import { runsDualring } from "../settings.ts";

export interface Installed {
  event: string;
  command: string;
}

function commandsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  const { command, hooks } = fieldsOf(value);
  if (typeof command === "string") return runsDualring(command) ? [command] : [];
  return hooks ? commandsIn(hooks) : [];
}

/** dualring's hooks in some settings files, each once. */
export function installedIn(repo: Repo, files: readonly string[]): Installed[] {
  const all = files.flatMap((file) => {
    const { hooks } = fieldsOf(parseJsonc(readText(join(repo.root, file)) ?? "", file));
    return Object.entries(fieldsOf(hooks))
      .flatMap(([event, list]) => commandsIn(list).map((command) => ({ event, command })));
  });
  return [...new Map(all.map((hook) => [JSON.stringify(hook), hook])).values()];
}

function faultOf(ran: RunResult, mustDeny: boolean): string | undefined {
  if (ran.ended !== "exited" || ran.code !== 0) return describeEnding(ran);
  try {
    if (ran.stdout.trim()) JSON.parse(ran.stdout);
  } catch {
    return `printed something other than JSON: ${oneLine(ran.stdout)}`;
  }
  if (ran.stderr.trim()) return `said: ${oneLine(ran.stderr)}`;
  if (ran.stdout.includes(NOT_RUN)) return "did not run dualring";
  if (mustDeny && !ran.stdout.includes('"deny"')) return `let an edit of ${CONFIG_FILE} through`;
}

/** What is wrong with the first hook that does not work, if any. */
export function probe(repo: Repo, host: HostSetup, hooks: readonly Installed[]) {
  return withTempFolder(async (folder) => {
    Deno.writeTextFileSync(join(folder, CONFIG_FILE), "{}\n");
    const write = fieldsOf(host.beforeWrite(folder, join(folder, CONFIG_FILE)));
    for (const { event, command } of hooks) {
      const ran = await run(["sh", "-c", command], {
        cwd: repo.root,
        env: { CLAUDE_PROJECT_DIR: repo.root },
        stdin: JSON.stringify({ ...write, session_id: "doctor", hook_event_name: event }),
        timeoutMs: 30_000,
      });
      const fault = faultOf(ran, event === write.hook_event_name);
      if (fault) return `the ${event} hook ${fault}`;
    }
  });
}
