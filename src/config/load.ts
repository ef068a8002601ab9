import { join } from "pathe";
import { readFromTree } from "../git/objects.ts";
import { CONFIG_FILE, type Repo, statePath } from "../git/repo.ts";
import { readDerived, readText, signature, writeDerived } from "../system/files.ts";
import { buildId } from "../system/self.ts";
import type { Config } from "./schema.ts";

const MAX_CONFIG_BYTES = 2 ** 20;

interface Cached {
  build: string;
  /** The tree that was read, and whether it had a config. */
  tree: string | undefined;
  /** The working copy's signature, if that is where the config came from. */
  working: string | undefined;
  config: Config;
}

/**
 * The config that judges a change: the one in the tree `rules`, so that a change cannot rewrite
 * its own rules. Without one there, or without `rules`, it is the working copy's, or the defaults.
 * The parsed result is kept, because loading the validator would double a hook's time.
 */
export async function loadConfig(repo: Repo, rules?: string): Promise<Config> {
  const file = join(repo.root, CONFIG_FILE);
  const cacheFile = statePath(repo, "cache", rules ? "rules.json" : "config.json");
  const cached = readDerived<Cached>(cacheFile);
  const working = signature(file);
  const fresh = cached?.build === buildId() && cached.tree === rules &&
    (cached.working ?? working) === working;
  if (fresh) return cached.config;

  const { parseConfig } = await import("./schema.ts");
  const ruling = rules && await readFromTree(repo, rules, CONFIG_FILE);
  const current = readText(file, MAX_CONFIG_BYTES) ?? "";
  const config = ruling === undefined
    ? parseConfig(current, CONFIG_FILE)
    : parseConfig(ruling, ruling === current ? CONFIG_FILE : `${CONFIG_FILE} (at the base)`);
  const entry: Cached = {
    build: buildId(),
    tree: rules,
    working: ruling === undefined ? working : undefined,
    config,
  };
  writeDerived(cacheFile, entry);
  return config;
}
