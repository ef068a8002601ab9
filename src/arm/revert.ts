import { basename, join } from "pathe";
import { CONFIG_FILE, type Repo } from "../git/repo.ts";
import type { HostName } from "../hosts/hook-adapters.ts";
import { HOST_NAMES, HOSTS, settingsFiles } from "../hosts/setups.ts";
import { exists, listDirectory, readText } from "../system/files.ts";
import { applyAside } from "./aside.ts";
import { blockIn, withoutBlock } from "./blocks.ts";
import { Changes } from "./changes.ts";
import { INSTRUCTION_FILES } from "./constitution.ts";
import { TEMPLATES_FOLDER } from "./guides.ts";
import { wiredFiles } from "./hooks.ts";
import { ENV_EXAMPLE, hideLocally } from "./ignores.ts";
import { retireState } from "./leftovers.ts";
import { readReceipt, RECEIPT, type Receipt, writeReceipt } from "./receipt.ts";
import { sealedBelow, withdraw } from "./sealed.ts";
import { runsDualring, unwire } from "./settings.ts";
import { STARTER_NAMES } from "./starters.ts";
import { leavingNoState, survey } from "./survey.ts";

export interface Reverting {
  changes: Changes;
  apply(): Promise<void>;
}

function withdrawBlock(changes: Changes, path: string): void {
  const block = blockIn(readText(join(changes.repo.root, path)));
  if (block?.edited) changes.keep(path, "you edited dualring's section");
  else if (block) changes.write(path, withoutBlock(changes.read(path)));
}

/** Without its ignore line, the next `git add` would commit a secrets file that is there. */
function withdrawIgnores(changes: Changes): void {
  const { root } = changes.repo;
  const rules = blockIn(readText(join(root, ".gitignore")))?.body.split(/\s+/) ?? [];
  withdrawBlock(changes, ".gitignore");
  const exposed = rules.filter((rule) => rule.startsWith(".env") && exists(join(root, rule)));
  for (const file of exposed) changes.keep(file, "it is yours, and git will no longer ignore it");
}

/** git keeps one local ignore list for all worktrees. */
function armedElsewhere({ git }: Repo): boolean {
  if (!git) return false;
  const linked = listDirectory(join(git.common, "worktrees"))
    .map(({ name }) => join(git.common, "worktrees", name));
  return [git.common, ...linked].some((dir) => dir !== git.dir && exists(join(dir, RECEIPT)));
}

function withdrawHooks(changes: Changes, name: HostName, receipt: Receipt | undefined): void {
  const { repo } = changes;
  for (const file of settingsFiles(name)) {
    const text = changes.read(file);
    const left = text && unwire(text, file, HOSTS[name], receipt?.settings[file]);
    changes.write(file, left);
    if (runsDualring(left)) changes.keep(file, "you edited one of dualring's hooks in it");
    delete receipt?.settings[file];
  }
  if (!armedElsewhere(repo)) hideLocally(changes, [], settingsFiles(name));
}

/** Works out how to take back what arm added and nobody has edited: all of it, or some hosts'. */
export async function planRevert(repo: Repo, named: readonly HostName[]): Promise<Reverting> {
  const receipt = readReceipt(repo);
  const changes = new Changes(repo);
  const going = named.length > 0 ? named : HOST_NAMES;
  const staying = HOST_NAMES.filter((name) =>
    !going.includes(name) && wiredFiles(repo, name).length > 0
  );
  const placesOf = (name: HostName) => {
    const { skills, roles, instructions } = HOSTS[name];
    return [skills, roles.folder, instructions((path) => readText(join(repo.root, path)))];
  };
  const needed = staying.flatMap(placesOf).map((place) => changes.real(place));
  const places = going.flatMap(placesOf).filter((place) => !needed.includes(changes.real(place)));
  for (const name of going) withdrawHooks(changes, name, receipt);
  if (staying.length === 0) {
    places.push(TEMPLATES_FOLDER, ...INSTRUCTION_FILES);
    const { paths, all } = await leavingNoState(repo, survey);
    const starters = [
      ...paths.filter((path) => STARTER_NAMES.includes(basename(path))),
      // git may be ignoring one.
      ...["", ...all.map(({ dir }) => dir)]
        .flatMap((dir) => STARTER_NAMES.map((name) => join(dir, name))),
    ];
    for (const path of [CONFIG_FILE, ENV_EXAMPLE, ...starters]) withdraw(changes, path);
    withdrawIgnores(changes);
  }
  for (const place of new Set(places)) {
    withdrawBlock(changes, place);
    for (const path of sealedBelow(repo.root, place)) withdraw(changes, path);
  }
  return {
    changes,
    async apply() {
      await applyAside(changes, receipt?.folders);
      if (staying.length === 0) await retireState(repo);
      else if (receipt) writeReceipt(repo, { ...receipt, hosts: staying });
    },
  };
}
