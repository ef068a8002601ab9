import { join } from "pathe";
import { planRevert } from "../../arm/revert.ts";
import { CONFIG_FILE, type Repo, STATE_FOLDER } from "../../git/repo.ts";
import { hasConfig } from "../../hooks/armed.ts";
import type { HostName } from "../../hosts/hook-adapters.ts";
import { exists } from "../../system/files.ts";
import type { Output } from "../command.ts";
import { describeChanges } from "./describe.ts";

export async function revert(repo: Repo, hosts: HostName[], applied: boolean): Promise<Output> {
  const { changes, apply } = await planRevert(repo, hosts);
  if (applied) await apply();
  const files = changes.list();
  const whole = applied && hosts.length === 0;
  const again = ["dualring arm --revert", ...hosts.map((name) => `--host ${name}`), "--apply"];
  const stillArmed = exists(join(repo.root, CONFIG_FILE))
    ? `${CONFIG_FILE} is yours and stays. The plugin acts while it does.`
    : "The main checkout is still armed, so hooks can still act in this worktree.";
  const text = [
    files.length === 0 ? "Nothing to revert." : applied ? "Reverted:" : "A revert would do this:",
    ...describeChanges(changes),
    !applied && files.length > 0 && `Nothing was changed. To do it: ${again.join(" ")}`,
    whole && hasConfig(repo) && stillArmed,
    whole && exists(repo.state) && `${STATE_FOLDER}/ holds the record of your tasks, and stays.`,
  ].filter(Boolean).join("\n");
  return { json: { applied, changes: files, kept: changes.kept }, text };
}
