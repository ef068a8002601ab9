import { join } from "pathe";
import { refused } from "../system/errors.ts";
import { readDerived, readText, writeDerived } from "../system/files.ts";
import { safeName } from "../system/hash.ts";
import { mapFew } from "../system/slots.ts";
import { someOf } from "../system/text.ts";
import { type Entry, listTree, treeOf, withEntries } from "./objects.ts";
import { findRepo, type Repo, statePath } from "./repo.ts";
import type { WorkingTree } from "./tree.ts";

type Look = (repo: Repo) => Promise<WorkingTree>;

/** The paths that a checkout's `.gitmodules` names. */
export const submodulePaths = (root: string): string[] =>
  Array.from(
    (readText(join(root, ".gitmodules")) ?? "").matchAll(/^[ \t]*path[ \t]*=(.+)$/gm),
    ([, path = ""]) => path.trim().replace(/^"(.*)"$/, "$1"),
  );

const overlayFile = (repo: Repo) => statePath(repo, "git", "submodules.json");

/** A value that takes a git command to find, kept for as long as its key stays the same. */
async function kept(file: string, key: string, find: () => Promise<string>): Promise<string> {
  const known = readDerived<{ key: string; value: string }>(file);
  if (known?.key === key) return known.value;
  const value = await find();
  writeDerived(file, { key, value });
  return value;
}

/** The entry that stands for a submodule's files, if they are not those of its commit. */
async function editedEntry(repo: Repo, path: string, look: Look): Promise<Entry[]> {
  const root = join(repo.root, path);
  const found = root.startsWith(`${repo.root}/`) ? findRepo(root) : undefined;
  if (found?.root !== root || found.root === repo.root) return [];
  const inner = { ...found, state: statePath(repo, "modules", safeName(path)) };
  const { tree, head } = await look(inner);
  const committed = await kept(statePath(inner, "head.json"), `${head}`, () => treeOf(inner, head));
  return tree === committed ? [] : [{ path, mode: "160000", id: tree }];
}

/**
 * Makes uncommitted changes inside submodules count. git records only a submodule's commit, so the
 * id of its files takes that place. Such a tree identifies the worktree, and is not fit to commit.
 */
export async function withSubmodules(
  repo: Repo,
  now: WorkingTree,
  look: Look,
): Promise<WorkingTree> {
  const entries = (await mapFew(submodulePaths(repo.root), (path) => editedEntry(repo, path, look)))
    .flat();
  if (entries.length === 0) return now;
  const tree = await kept(
    overlayFile(repo),
    JSON.stringify([now.tree, entries]),
    () => withEntries(repo, now.tree, entries),
  );
  return { ...now, tree };
}

/** Refuses a tree in which a submodule stands by its files: no commit may name that id. */
export async function requireCommittable(repo: Repo, tree: string): Promise<void> {
  const paths = submodulePaths(repo.root);
  const standIns = paths.length > 0 && readDerived<{ key: string }>(overlayFile(repo))?.key;
  if (!standIns) return;
  const edited = (await listTree(repo, tree, paths)).filter(({ id }) => standIns.includes(id));
  if (edited.length === 0) return;
  throw refused(
    `A submodule has uncommitted changes, which no commit of ${repo.root} can hold: ${
      someOf(edited.map(({ path }) => path))
    }`,
    "commit, stash or ignore them inside the submodule",
  );
}
