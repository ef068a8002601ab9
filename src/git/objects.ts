import { join } from "pathe";
import { badInput, couldNotRun } from "../system/errors.ts";
import { decode } from "../system/files.ts";
import { withTempFolder } from "../system/temp.ts";
import { shellWord } from "../system/text.ts";
import { asFields, fields, type Git, storeFolder, treeGit } from "./git.ts";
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
export function withScratchIndex<T>(
  repo: Repo,
  tree: string,
  step: (env: Record<string, string>) => Promise<T>,
  git: Git = treeGit(repo),
): Promise<T> {
  return withTempFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, "index") };
    await git(["read-tree", tree], { env });
    return await step(env);
  }, storeFolder(repo));
}

/** The tree `onto` with these entries put in. The mode `0` takes a path out. */
export function withEntries(
  repo: Repo,
  onto: string,
  entries: readonly Entry[],
  git: Git = treeGit(repo),
): Promise<string> {
  const stdin = asFields(entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  return withScratchIndex(repo, onto, async (env) => {
    await git(["update-index", "--replace", "-z", "--index-info"], { env, stdin });
    return await git(["write-tree"], { env });
  }, git);
}

/** The tree `onto`, with the given files as `source` has them, or lacks them. */
export async function overlayTree(
  repo: Repo,
  onto: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return onto;
  const entries = new Map((await listTree(repo, source)).map((entry) => [entry.path, entry]));
  const absent = { mode: "0", id: "0".repeat(onto.length) };
  return await withEntries(
    repo,
    onto,
    paths.map((path) => entries.get(path) ?? { ...absent, path }),
  );
}

/**
 * Where HEAD parted from a commit. Without that point the commit's own later changes would be
 * blamed on HEAD or excuse it, so this refuses.
 */
export async function forkPoint(repo: Repo, commit: string, name: string): Promise<string> {
  const git = treeGit(repo);
  const fork = await git.maybe(["merge-base", commit, "HEAD"]);
  if (fork) return fork;
  // A shallow clone hides a commit's parents from git's walk, but the commit still names them.
  const header = (await git.maybe(["cat-file", "commit", "HEAD"]))?.split("\n\n")[0];
  if (header === undefined || header.split("\n").includes(`parent ${commit}`)) return commit;
  const problem = `HEAD and ${JSON.stringify(name)} have no commit in common`;
  throw await git(["rev-parse", "--is-shallow-repository"]) === "true"
    ? couldNotRun(
      `${problem} in this shallow clone, so the change cannot be told from what came since`,
      "git fetch --unshallow; with actions/checkout, set fetch-depth: 0",
    )
    : badInput(problem, `to compare the files as they are, name ${shellWord(`${name}^{tree}`)}`);
}

/** A commit of dualring's own in the private store. It needs no identity and is never signed. */
export const commitTree = (repo: Repo, tree: string, message: string, parent?: string) =>
  treeGit(repo)(["commit-tree", "--no-gpg-sign", ...(parent ? ["-p", parent] : []), tree], {
    stdin: message,
  });
