/** Marks of the sessions in which hooks have fired: for `doctor`, and so that none fires twice. */
import { dirname, join } from "pathe";
import { HOOK_SETTINGS } from "../gates/rules/wiring.ts";
import type { Repo } from "../git/repo.ts";
import { armedAround } from "../hooks/armed.ts";
import type { HookEvent } from "../hooks/event.ts";
import { exists, listDirectory, readText, remove, stat } from "../system/files.ts";
import { pause } from "../system/pause.ts";
import type { HookSource, HostName } from "./hook-adapters.ts";

const KEPT_MS = 14 * 24 * 3600_000;
/** How long a spare hook gives the host's own, which starts at the same moment, to show itself. */
const WAIT_MS = 3000;

/** One for all worktrees, since a session can move between them. */
export const sessionsFolder = ({ git, state }: Repo): string =>
  join(git?.common ?? state, "dualring-sessions");

const markOf = (repo: Repo, host: HostName, source: HookSource, session: string) =>
  join(sessionsFolder(repo), `${host}.${source}.${session.replace(/[^\w-]/g, "").slice(0, 80)}`);

const marksOf = (repo: Repo) =>
  listDirectory(sessionsFolder(repo)).map(({ name }) => {
    const path = join(sessionsFolder(repo), name);
    return { name, path, at: stat(path)?.mtime?.getTime() ?? 0 };
  });

/** When a hook of the host last saw a session or a turn begin or end. */
export function lastFired(repo: Repo, host: HostName): Date | undefined {
  const times = marksOf(repo).filter(({ name }) => name.startsWith(`${host}.`)).map(({ at }) => at);
  return times.length > 0 ? new Date(Math.max(...times)) : undefined;
}

function leaveMark(repo: Repo, host: HostName, source: HookSource, event: HookEvent): void {
  const mark = markOf(repo, host, source, event.session);
  Deno.mkdirSync(dirname(mark), { recursive: true });
  Deno.writeTextFileSync(mark, event.moment === "session-end" ? "ended" : "live");
  if (event.moment !== "session-end") return;
  for (const { path, at } of marksOf(repo)) if (Date.now() - at > KEPT_MS) remove(path);
}

/** Whether the project's settings hold hooks of that source. A host may still not run them. */
function isWired({ root, git }: Repo, source: HookSource): boolean {
  const files = HOOK_SETTINGS.filter((file) => file.startsWith(`.${source}/`));
  return [root, dirname(git?.common ?? join(root, ".git"))].some((folder) =>
    files.some((file) => readText(join(folder, file))?.includes(`dualring hook ${source}`))
  );
}

/**
 * Notes that a hook fired, and tells whether it is to act. A spare one, the plugin's or Claude
 * Code's under Cursor, stands down only when a better one has shown that it runs in this session.
 */
export async function takesPart(
  source: HookSource,
  host: HostName,
  event: HookEvent,
): Promise<boolean> {
  const repo = armedAround(event.cwd);
  if (!repo) return true;
  if (event.moment !== "before" && event.moment !== "after") leaveMark(repo, host, source, event);
  if (source === host) return true;
  const better: HookSource[] = host === "cursor" && source === "plugin" ? [host, "claude"] : [host];
  const marks = better.map((other) => markOf(repo, host, other, event.session));
  if (event.moment === "session-end") return !marks.some(exists);
  const covered = () => marks.some((mark) => readText(mark) === "live");
  if (event.moment === "session" && better.some((other) => isWired(repo, other))) {
    for (const until = Date.now() + WAIT_MS; !covered() && Date.now() < until;) {
      await pause(10);
    }
  }
  return !covered();
}
