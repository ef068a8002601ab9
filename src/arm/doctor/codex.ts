import { dirname, join } from "pathe";
import type { Repo } from "../../git/repo.ts";
import { listCodexHooks } from "../../hosts/codex/hook-list.ts";
import { codexSetup } from "../../hosts/codex/setup.ts";
import { readText } from "../../system/files.ts";
import { run } from "../../system/process.ts";
import { plural } from "../../system/text.ts";
import { which } from "../../system/which.ts";
import type { Check } from "../schema.ts";
import { runsDualring } from "../settings.ts";
import { fail, ok, warn } from "./check.ts";
import { inHome } from "./home.ts";

const NAME = "Codex trust";
const APPROVE =
  "start `codex` here, trust the project, and approve dualring's entries under /hooks";

/** Codex skips an untrusted hook, or one that changed since it was trusted, without a word. */
export async function checkTrust(repo: Repo): Promise<Check[]> {
  // Codex keeps its own state in the user's home, which its sandbox does not let it write.
  if (!which("codex") || Deno.env.get("CODEX_SANDBOX_NETWORK_DISABLED")) {
    const key = `${join(repo.root, codexSetup.settings.shared)}:`;
    return readText(inHome("~/.codex/config.toml"))?.includes(key)
      ? [warn(NAME, "hooks were trusted once, and `codex` cannot be asked if they are", APPROVE)]
      : [fail(NAME, "Codex has not trusted the hooks, so it skips them", APPROVE)];
  }
  const ours = (await listCodexHooks(repo.root)).filter(({ command }) => runsDualring(command));
  if (ours.length === 0) {
    return [fail(NAME, "Codex loads no hooks from here: the project is not trusted", APPROVE)];
  }
  // One set is enough: the plugin's hooks act where the project's do not.
  const skipped = [...Map.groupBy(ours, ({ source }) => source).values()]
    .map((set) =>
      set.filter((hook) => !hook.enabled || !/^(trusted|managed)$/.test(hook.trustStatus))
    )
    .sort((a, b) => a.length - b.length)[0] ?? [];
  if (skipped.length === 0) return [ok(NAME, "Codex trusts the hooks")];
  const why = new Set(skipped.map((hook) => hook.enabled ? hook.trustStatus : "disabled"));
  return [
    fail(NAME, `Codex skips ${plural(skipped.length, "hook")}: ${[...why].join(", ")}`, APPROVE),
  ];
}

/** Codex runs the agent's commands in a login shell, whose profile may replace PATH. */
export async function checkLoginShell(repo: Repo): Promise<Check[]> {
  const found = which("dualring");
  const shell = Deno.env.get("SHELL");
  if (!found || !shell) return [];
  const ran = await run([shell, "-lc", "command -v dualring"], {
    cwd: repo.root,
    timeoutMs: 10_000,
  });
  if (ran.ended !== "exited" || ran.code === 0) return [];
  const detail = "a login shell, in which Codex runs commands, does not find dualring";
  return [warn("Codex shell", detail, `put ${dirname(found)} on PATH in your login profile`)];
}
