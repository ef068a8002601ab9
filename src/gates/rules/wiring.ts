import { join } from "pathe";
import { type Repo, statePath } from "../../git/repo.ts";
import { readDerived, readText, signature, writeDerived } from "../../system/files.ts";

/** Where hosts keep a project's hooks, or the switch that turns them off. */
export const HOOK_SETTINGS = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".cursor/hooks.json",
];

/** What a settings file does for dualring: the entries that run it, and those that stop it. */
export interface Marks {
  on: string[];
  off: string[];
}

/** The marks of each settings file that has any, by its root-relative path. */
export type Wiring = Record<string, Marks>;

/** Changes whenever one of the settings files does. */
export const wiringSignature = (repo: Repo): string =>
  HOOK_SETTINGS.map((file) => signature(join(repo.root, file))).join();

/** How the hooks are wired now. Ignored files count: that is where personal settings live. */
export async function wiringOf(repo: Repo): Promise<Wiring> {
  const cacheFile = statePath(repo, "cache", "wiring.json");
  const cached = readDerived<{ files: string; wiring: Wiring }>(cacheFile);
  const files = wiringSignature(repo);
  if (cached?.files === files) return cached.wiring;
  const wiring: Wiring = {};
  for (const file of HOOK_SETTINGS) {
    const text = readText(join(repo.root, file));
    if (text) wiring[file] = (await import("./marks.ts")).marksOf(file, text);
  }
  writeDerived(cacheFile, { files, wiring });
  return wiring;
}

/** How a change to a settings file weakens dualring's hooks, if it does. */
export function weakening(before: Marks | undefined, after: Marks | undefined): string | undefined {
  const added = after?.off.find((mark) => !before?.off.includes(mark));
  if (added) return `sets ${added}, which turns dualring's hooks off`;
  const lost = before?.on.find((mark) => !after?.on.includes(mark));
  return lost && `removes or changes dualring's entry under ${lost.split(" ")[0]}`;
}
