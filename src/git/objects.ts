import { join } from "pathe";
import { badInput } from "../system/errors.ts";
import { decode, remove } from "../system/files.ts";
import { asFields, fields, storeFolder, treeGit } from "./git.ts";
import type { Repo } from "./repo.ts";

export interface Entry {
  path: string;
  /** `100644`, `100755`, `120000` for a symlink or `160000` for a submodule. */
  mode: string;
  id: string;
}

export const emptyTree = (repo: Repo): Promise<string> => treeGit(repo)(["mktree"], { stdin: "" });

/** The id that a ref, commit or tree id stands for, or `undefined` if there is no such object. */
export const findObject = (repo: Repo, name: string, type: "tree" | "commit") =>
  treeGit(repo).maybe([
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${name}^{${type}}`,
  ]);

/** The tree of a commit; the empty tree before the first one. */
export async function treeOf(repo: Repo, name: string | null): Promise<string> {
  if (name === null) return await emptyTree(repo);
  const tree = await findObject(repo, name, "tree");
  if (tree) return tree;
  throw badInput(
    `${JSON.stringify(name)} is not a commit, branch or tree in this repository`,
    "check the spelling; in a shallow clone, fetch it first",
  );
}

/** Every file of a tree, or those at or below the given paths. */
export async function listTree(
  repo: Repo,
  tree: string,
  paths: readonly string[] = [],
): Promise<Entry[]> {
  const rows = fields(await treeGit(repo)(["ls-tree", "-r", "-z", tree, "--", ...paths]));
  return rows.map((row) => {
    const tab = row.indexOf("\t");
    const [mode = "", , id = ""] = row.slice(0, tab).split(" ");
    return { path: row.slice(tab + 1), mode, id };
  });
}

/** A file's text in a tree, or `undefined` if it is not there. */
export async function readFromTree(
  repo: Repo,
  tree: string,
  path: string,
): Promise<string | undefined> {
  const result = await treeGit(repo).attempt(["cat-file", "blob", `${tree}:${path}`]);
  return result.code === 0 ? decode(result.bytes) : undefined;
}

/** Runs git commands on an index that holds a tree and is thrown away afterwards. */
export async function withScratchIndex<T>(
  repo: Repo,
  tree: string,
  step: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  const env = { GIT_INDEX_FILE: join(storeFolder(repo), `index-${crypto.randomUUID()}`) };
  try {
    await treeGit(repo)(["read-tree", tree], { env });
    return await step(env);
  } finally {
    remove(env.GIT_INDEX_FILE);
  }
}

/** The tree `onto`, with the given files as `source` has them, or lacks them. */
export async function overlayTree(
  repo: Repo,
  onto: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return onto;
  const git = treeGit(repo);
  const entries = new Map((await listTree(repo, source)).map((entry) => [entry.path, entry]));
  const rows = paths.map((path) => {
    const { mode, id } = entries.get(path) ?? { mode: "0", id: "0".repeat(onto.length) };
    return `${mode} ${id}\t${path}`;
  });
  return await withScratchIndex(repo, onto, async (env) => {
    await git(["update-index", "--replace", "-z", "--index-info"], { env, stdin: asFields(rows) });
    return await git(["write-tree"], { env });
  });
}

/** A commit of dualring's own in the private store. It needs no identity and is never signed. */
export const commitTree = (repo: Repo, tree: string, message: string, parent?: string) =>
  treeGit(repo)(["commit-tree", "--no-gpg-sign", ...(parent ? ["-p", parent] : []), tree], {
    stdin: message,
  });
