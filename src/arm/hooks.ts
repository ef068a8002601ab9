import { join } from "pathe";
import type { Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOSTS, settingsFiles } from "../hosts/setups.ts";
import { refused } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import type { Changes } from "./changes.ts";
import { hideLocally } from "./ignores.ts";
import type { Receipt } from "./receipt.ts";
import { runsDualring, wire } from "./settings.ts";

/** The host's settings files here that hold a hook of dualring's. */
export const wiredFiles = (repo: Repo, name: HostName): string[] =>
  settingsFiles(name).filter((file) => runsDualring(readText(join(repo.root, file))));

/** Puts dualring's hooks into a host's settings, and notes in the receipt what that took. */
export function installHooks(changes: Changes, name: HostName, receipt: Receipt): void {
  const { shared, personal } = HOSTS[name].settings;
  // Started in a subfolder, Claude Code reads only the personal file. It runs equal hooks once.
  const files = personal ? [personal, ...receipt.shared ? [shared] : []] : [shared];
  for (const file of files) {
    if (!changes.owns(file)) {
      throw refused(
        `${file} leads out of the repository, and arm writes nothing there`,
        "replace the link with a real file or folder",
      );
    }
    const obstacle = changes.obstacleTo(file);
    if (obstacle) {
      throw refused(
        `${obstacle} is a file, and ${HOSTS[name].title}'s hooks need a folder of that name`,
        "delete or rename it, or name only the other hosts with --host",
      );
    }
    const wired = wire(changes.read(file), file, HOSTS[name], receipt.settings[file]);
    changes.write(file, wired.text);
    receipt.settings[file] = wired.receipt;
    // A host with no personal file gets the project's, and a new one stays this person's.
    const own = file === personal || (!receipt.shared && wired.receipt.created);
    hideLocally(changes, own ? [file] : [], own ? [] : [file]);
  }
}
