import { parseConfig } from "../config/schema.ts";
import { CONFIG_FILE, type Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS } from "../hosts/setups.ts";
import { writeDerived } from "../system/files.ts";
import { VERSION } from "../system/self.ts";
import { agentFiles } from "./agent-files.ts";
import { Changes } from "./changes.ts";
import { CONFIG_TEMPLATE } from "./config-template.ts";
import { detectHosts } from "./detect.ts";
import { installHooks } from "./hooks.ts";
import { readReceipt, type Receipt, receiptFile } from "./receipt.ts";
import { provide } from "./sealed.ts";

export interface ArmRequest {
  /** With none: those armed before, or else those detected. */
  hosts: readonly HostName[];
  shared: boolean;
}

export interface Arming {
  hosts: HostName[];
  changes: Changes;
  /** Makes the changes. */
  apply(): void;
}

/** Works out what arming a repository takes, and changes nothing yet. */
export function planArming(repo: Repo, request: ArmRequest): Arming {
  const earlier = readReceipt(repo);
  const named = [...earlier?.hosts ?? [], ...request.hosts];
  const hosts = named.length > 0
    ? HOST_NAMES.filter((name) => named.includes(name))
    : detectHosts(repo);
  const receipt: Receipt = {
    format: 1,
    folders: [],
    settings: {},
    ...earlier,
    version: VERSION,
    hosts,
    shared: request.shared || (earlier?.shared ?? false),
  };
  const changes = new Changes(repo);
  const config = changes.read(CONFIG_FILE);
  parseConfig(config?.replace(/^\ufeff/, "") ?? "", CONFIG_FILE);
  if (config === undefined) provide(changes, CONFIG_FILE, CONFIG_TEMPLATE, "edit it as you like.");
  for (const name of hosts) {
    installHooks(changes, name, receipt);
    for (const [path, text] of agentFiles(HOSTS[name])) provide(changes, path, text);
  }
  receipt.folders = [...new Set([...receipt.folders, ...changes.emptyFolders()])];
  return {
    hosts,
    changes,
    apply() {
      changes.apply(receipt.folders);
      writeDerived(receiptFile(repo), receipt);
    },
  };
}
