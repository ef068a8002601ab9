import { join } from "pathe";
import { readDerived, remove, writeDerived } from "../system/files.ts";
import { changesBetween, touchedPaths } from "./diff.ts";
import { asFields, fields, rawGit, storeFolder, treeGit } from "./git.ts";
import { emptyTree } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { updateIndex, withIndex } from "./tree.ts";

interface Memo {
  /** The worktree's id when the raw index was last brought up to date. */
  tree: string;
  extra: readonly string[];
}

/** The paths that pass through a filter, such as LFS or encryption. */
async function filtered(repo: Repo, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const answer = await treeGit(repo)(["check-attr", "-z", "--stdin", "filter"], {
    stdin: asFields(paths),
  });
  const rows = answer.split("\0");
  return new Set(paths.filter((_, at) => !/^un(set|specified)$/.test(rows[at * 3 + 2] ?? "")));
}

/**
 * The files of the worktree `tree`, and any `extra` ones, as a tree of their exact bytes, with no
 * line ends converted. Filtered files are left out: they may be huge, or meant to be encrypted.
 */
export function rawTree(repo: Repo, tree: string, extra: readonly string[] = []): Promise<string> {
  return withIndex(repo, async () => {
    const git = rawGit(repo);
    const index = join(storeFolder(repo), "raw-index");
    const memo = readDerived<Memo>(`${index}.json`);
    remove(`${index}.json`);
    if (!memo) remove(index);
    const [changes, stale] = await Promise.all([
      changesBetween(repo, memo?.tree ?? await emptyTree(repo), tree, { renames: false }),
      git(["diff-files", "--name-only", "-z", "--ignore-submodules"]),
    ]);
    const left = changes.filter(({ status }) => status === "deleted").map(({ path }) => path);
    const dropped = new Set([...left, ...memo?.extra ?? []]);
    if (dropped.size > 0) {
      await git(["update-index", "--force-remove", "-z", "--stdin"], { stdin: asFields(dropped) });
    }
    const present = touchedPaths(changes.filter(({ status }) => status !== "deleted"));
    const skipped = await filtered(repo, present);
    await updateIndex(repo, git, [
      ...present.filter((path) => !skipped.has(path)),
      ...fields(stale).filter((path) => !dropped.has(path)),
      ...extra,
    ]);
    const raw = await git(["write-tree"]);
    writeDerived(`${index}.json`, { tree, extra } satisfies Memo);
    return raw;
  });
}
