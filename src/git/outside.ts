import { basename } from "pathe";
import { readDerived, signature, writeDerived } from "../system/files.ts";
import { type Repo, statePath } from "./repo.ts";

/** An untracked file past this size is treated like an ignored one, and the check says so. */
export const MAX_UNTRACKED_BYTES = 64 * 2 ** 20;

/** `.env` and its kin, but not the examples that projects commit. */
export const isSecretsFile = (path: string): boolean =>
  /^\.env(\..+)?$/i.test(basename(path)) && !/\.(example|sample|template|dist)$/i.test(path);

const CACHE_FOLDER =
  /(^|\/)(\.dualring|__pycache__|node_modules|\.venv|\.tox|\.nox|\.gradle|\.hypothesis|\.nyc_output|\.\w+_cache|[^/]+\.egg-info)\//;
const CACHE_FILE = /(^|\/)(\.coverage(\.[^/]+)?|\.eslintcache|\.DS_Store)$|\.(pyc|tsbuildinfo)$/;
const SOURCE = /\.([cm]?[jt]sx?|py|pyi|go|rs|java|kt|swift|vue|svelte|sh|toml|ini|cfg|ya?ml)$/;
const OUTPUT_FOLDER = /(^|\/)(coverage|htmlcov|dist|build|\.build|target|out|reports?)\//;

/** Whether a new file that appeared while gates ran can be their output and nobody's work. */
export const canBeLitter = (path: string): boolean =>
  !SOURCE.test(path) || OUTPUT_FOLDER.test(path);

const litterFile = (repo: Repo) => statePath(repo, "litter.json");
const readLitter = (repo: Repo) => readDerived<string[]>(litterFile(repo)) ?? [];

export const litterSignature = (repo: Repo): string => signature(litterFile(repo));

/** Keeps untracked files that a gate created out of the tree from now on. */
export const addLitter = (repo: Repo, paths: readonly string[]): void =>
  writeDerived(litterFile(repo), [...new Set([...readLitter(repo), ...paths])]);

/** Takes files back into the tree, because someone wrote them on purpose. */
export function reclaim(repo: Repo, paths: readonly string[]): void {
  const litter = readLitter(repo);
  const rest = litter.filter((path) => !paths.includes(path));
  if (rest.length < litter.length) writeDerived(litterFile(repo), rest);
}

/** Tells which untracked, unignored paths are still no part of the tree. */
export function outsideTree(repo: Repo): (path: string) => boolean {
  const litter = new Set(readLitter(repo));
  // git lists a nested repository as its folder, with a final slash.
  return (path) =>
    path.endsWith("/") || litter.has(path) || isSecretsFile(path) || CACHE_FOLDER.test(path) ||
    CACHE_FILE.test(path);
}
