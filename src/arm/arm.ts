import { parseConfig } from "../config/schema.ts";
import type { Projects } from "../gates/projects.ts";
import { isWithin } from "../gates/site.ts";
import { isUntouchedTemplate } from "../gates/template.ts";
import { CONFIG_FILE, realPath, type Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS } from "../hosts/setups.ts";
import { refused } from "../system/errors.ts";
import { VERSION } from "../system/self.ts";
import { agentFiles } from "./agent-files.ts";
import { applyAside } from "./aside.ts";
import { Changes } from "./changes.ts";
import { CONFIG_TEMPLATE } from "./config-template.ts";
import { provideInstructions } from "./constitution.ts";
import { detectHosts } from "./detect.ts";
import { envExample, templateFiles, TEMPLATES_FOLDER } from "./guides.ts";
import { installHooks } from "./hooks.ts";
import { ENV_EXAMPLE, ignoreSecrets } from "./ignores.ts";
import { readReceipt, type Receipt, writeReceipt } from "./receipt.ts";
import { provide, sealedBelow, withdraw } from "./sealed.ts";
import { provideArchitecture, provideScaffolds } from "./starters.ts";
import { leavingNoState, survey } from "./survey.ts";

export interface ArmRequest {
  /** Added to those armed before. With none at all, those detected. */
  hosts?: readonly HostName[];
  shared?: boolean;
  /** Names in `SCAFFOLDS`. */
  scaffolds?: readonly string[];
}

export interface Arming {
  hosts: HostName[];
  projects: Projects;
  changes: Changes;
  /** Architecture configs that enforce nothing yet. */
  neutral: string[];
  /** Makes the changes. */
  apply(): Promise<void>;
}

function receiptFor(repo: Repo, request: ArmRequest): Receipt {
  const earlier = readReceipt(repo);
  const named = [...earlier?.hosts ?? [], ...request.hosts ?? []];
  return {
    format: 1,
    folders: [],
    settings: {},
    ...earlier,
    version: VERSION,
    hosts: named.length > 0 ? HOST_NAMES.filter((name) => named.includes(name)) : detectHosts(repo),
    shared: request.shared || (earlier?.shared ?? false),
  };
}

/** Writes files into a folder of which arm looks after a part, and retires its older ones there. */
function provideAll(changes: Changes, folder: string, files: [string, string][]): void {
  for (const [path, text] of files) provide(changes, path, text);
  const wanted = new Map(files);
  for (const path of sealedBelow(changes.repo.root, folder)) {
    if (!wanted.has(path)) withdraw(changes, path);
  }
}

/**
 * Gives each host its skills and roles. In a folder that hosts share through a link, the first
 * one's form stands: another's would take the read-only tool list from Claude Code's reviewers.
 */
function provideAgents(changes: Changes, hosts: readonly HostName[]): void {
  const taken = new Set<string>();
  for (const host of hosts.map((name) => HOSTS[name])) {
    const { skills, roles: { folder } } = host;
    const place = changes.real(folder);
    const files = agentFiles(host);
    const within = (parent: string) => files.filter(([path]) => isWithin(parent, path));
    provideAll(changes, skills, within(skills));
    if (taken.has(place)) changes.keep(folder, "another host's roles are there, through a link");
    else provideAll(changes, folder, within(folder));
    taken.add(place);
  }
}

/** Works out what arming a repository takes, and changes nothing yet. */
export async function planArming(repo: Repo, request: ArmRequest = {}): Promise<Arming> {
  if (repo.root === realPath(Deno.env.get("HOME") || "/")) {
    throw refused(
      "This is your home folder, whose host settings apply to every project",
      "go to a project's folder, and run `git init` there if it has no repository",
    );
  }
  const receipt = receiptFor(repo, request);
  const changes = new Changes(repo);
  const config = changes.read(CONFIG_FILE);
  parseConfig(config?.replace(/^\ufeff/, "") ?? "", CONFIG_FILE);
  if (config === undefined || isUntouchedTemplate(config)) {
    provide(changes, CONFIG_FILE, CONFIG_TEMPLATE, "edit it as you like.");
  }
  for (const name of receipt.hosts) {
    installHooks(changes, name, receipt);
    provideInstructions(changes, HOSTS[name]);
  }
  provideAgents(changes, receipt.hosts);
  const projects = await leavingNoState(repo, survey);
  provideAll(changes, TEMPLATES_FOLDER, templateFiles(projects));
  provide(changes, ENV_EXAMPLE, envExample());
  await ignoreSecrets(changes);
  const neutral = provideArchitecture(changes, projects);
  provideScaffolds(changes, projects, request.scaffolds ?? []);
  receipt.folders = [...new Set([...receipt.folders, ...changes.emptyFolders()])];
  return {
    hosts: receipt.hosts,
    ...{ projects, changes, neutral },
    async apply() {
      await applyAside(changes, receipt.folders);
      writeReceipt(repo, receipt);
    },
  };
}
