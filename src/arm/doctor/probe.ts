/** Runs installed hooks as their host would, on a scratch project, so that no record changes. */
import { join } from "pathe";
import { CONFIG_FILE, type Repo } from "../../git/repo.ts";
import { fieldsOf } from "../../hosts/hook-adapter.ts";
import { type HostSetup, NOT_RUN } from "../../hosts/setup.ts";
import { describeEnding, run, type RunResult } from "../../system/process.ts";
import { withTempFolder } from "../../system/temp.ts";
import { oneLine } from "../../system/text.ts";
import type { Handler } from "./handlers.ts";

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
export function probe(repo: Repo, host: HostSetup, hooks: readonly Handler[]) {
  return withTempFolder(async (folder) => {
    Deno.writeTextFileSync(join(folder, CONFIG_FILE), "{}\n");
    const write = fieldsOf(host.beforeWrite(folder, join(folder, CONFIG_FILE)));
    const tryAs = async (event: unknown, command: string) =>
      faultOf(
        await run(["sh", "-c", command], {
          cwd: repo.root,
          env: { CLAUDE_PROJECT_DIR: repo.root },
          stdin: JSON.stringify({ ...write, session_id: "doctor", hook_event_name: event }),
          timeoutMs: 30_000,
        }),
        event === write.hook_event_name,
      );
    for (const { event, command } of hooks) {
      const fault = await tryAs(event, command);
      if (fault) return `the ${event} hook ${fault}`;
    }
    // Silence is a right answer to most events, so only a denial shows that a command is heard.
    const heard = new Set(
      hooks.filter(({ event }) => event === write.hook_event_name).map(({ command }) => command),
    );
    for (const { event, command } of hooks) {
      if (heard.has(command)) continue;
      if (await tryAs(write.hook_event_name, command)) {
        return `the ${event} hook does not pass dualring's answer on`;
      }
      heard.add(command);
    }
  });
}
