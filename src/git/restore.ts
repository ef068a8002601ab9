import { basename, dirname, join } from "pathe";
import { Failure, refused, toFailure } from "../system/errors.ts";
import { exists, listDirectory, lstat } from "../system/files.ts";
import { someOf } from "../system/text.ts";
import { changesBetween } from "./diff.ts";
import { asFields, fields, type Git, rawGit, treeGit } from "./git.ts";
import { isByteName } from "./names.ts";
import { listTree, withScratchIndex } from "./objects.ts";
import { MAX_UNTRACKED_BYTES, outsideTree } from "./outside.ts";
import { rawTree } from "./raw-tree.ts";
import type { Repo } from "./repo.ts";
import { createSnapshot, type Snapshot } from "./snapshots.ts";
import { workingTree } from "./tree.ts";

export interface Restored {
  /** Restoring this one takes the restore back. */
  undo: Snapshot;
  written: string[];
  deleted: string[];
}

const SUBMODULE = "160000";

const parentsOf = (path: string): string[] =>
  dirname(path) === "." ? [] : [dirname(path), ...parentsOf(dirname(path))];

const isOversized = (repo: Repo, path: string) =>
  (lstat(join(repo.root, path))?.size ?? 0) > MAX_UNTRACKED_BYTES;

/** Which files to write from the snapshot's exact bytes, which through git, and which to delete. */
async function planRestore(repo: Repo, target: Snapshot) {
  const { tree } = await workingTree(repo);
  const raw = target.raw && await rawTree(repo, tree);
  const differences = await Promise.all([
    changesBetween(repo, tree, target.tree, { renames: false }),
    raw && target.raw ? changesBetween(repo, raw, target.raw, { renames: false }) : [],
  ]);
  const [now, plain, exact] = await Promise.all(
    [tree, target.tree, target.raw].map(async (id) =>
      new Map((id ? await listTree(repo, id) : []).map(({ path, mode }) => [path, mode]))
    ),
  );
  const paths = [...new Set(differences.flat().map(({ path }) => path))]
    .filter((path) => ![now, plain].some((modes) => modes?.get(path) === SUBMODULE));
  const groups = Object.groupBy(
    paths,
    (path) => exact?.has(path) ? "exact" : plain?.has(path) ? "plain" : "gone",
  );
  // A secrets file or a cache may have been there all along, unseen until someone staged it.
  const outside = outsideTree(repo);
  const gone = (groups.gone ?? []).filter((path) => !outside(path) && !isOversized(repo, path));
  return { exact: [], plain: [], ...groups, gone, inTree: (path: string) => now?.has(path) };
}

/** Files outside the tree that stand where the restore writes. Refuses if a whole folder does. */
function inTheWay(repo: Repo, paths: string[], inTree: (path: string) => boolean | undefined) {
  const isFolder = (path: string) => lstat(join(repo.root, path))?.isDirectory;
  const below = (path: string): string[] =>
    isFolder(path)
      ? listDirectory(join(repo.root, path)).flatMap(({ name }) => below(`${path}/${name}`))
      : [path];
  const buried = paths.filter(isFolder).flatMap(below).filter((path) => !inTree(path));
  if (buried.length > 0) {
    throw refused(
      `The snapshot has a file where a folder now holds ignored files: ${someOf(buried)}`,
      "move that folder away, then restore again",
    );
  }
  return [...new Set(paths.flatMap((path) => [path, ...parentsOf(path)]))]
    .filter((path) => isFolder(path) === false && !inTree(path))
    .filter((path) => parentsOf(path).every(isFolder));
}

function deleteFiles(repo: Repo, paths: readonly string[]): void {
  for (const path of paths) {
    const parents = parentsOf(path).map((parent) => join(repo.root, parent));
    const file = join(repo.root, path);
    // A restored file or link may have taken the place of this one's folder.
    if (!parents.every((parent) => lstat(parent)?.isDirectory) || !exists(file)) continue;
    if (!Deno.lstatSync(file).isDirectory) Deno.removeSync(file);
    for (const parent of parents) if (listDirectory(parent).length === 0) Deno.removeSync(parent);
  }
}

/** Deletes the files whose names only git can spell. */
async function deleteByteNames(repo: Repo, undo: Snapshot, paths: readonly string[]) {
  const stdin = asFields(paths.filter(isByteName));
  if (!stdin) return;
  const remove = ["rm", "-q", "-f", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await withScratchIndex(repo, undo.tree, (env) => treeGit(repo)(remove, { env, stdin }));
}

/**
 * Puts the worktree's files back as a snapshot has them. The index, the stash, ignored files and
 * nested repositories stay as they are.
 */
export async function restoreSnapshot(repo: Repo, target: Snapshot): Promise<Restored> {
  const plan = await planRestore(repo, target);
  const written = [...plan.exact, ...plan.plain];
  const undo = await createSnapshot(
    repo,
    target.task,
    "undo",
    inTheWay(repo, written, plan.inTree),
  );
  try {
    return { undo, written, deleted: await carryOut(repo, plan, target, undo) };
  } catch (error) {
    const { kind, message, hints } = toFailure(error);
    throw new Failure(kind, `The restore stopped half way: ${message}`, [
      ...hints,
      `to get back the files as they were before it: dualring snapshot restore ${undo.id}`,
    ]);
  }
}

/** Writes and deletes as planned, and gives the paths that it deleted. */
async function carryOut(
  repo: Repo,
  plan: Awaited<ReturnType<typeof planRestore>>,
  target: Snapshot,
  undo: Snapshot,
): Promise<string[]> {
  const write = async (git: Git, tree: string | undefined, paths: string[]) => {
    if (!tree || paths.length === 0) return;
    const checkout = ["checkout-index", "--force", "-z", "--stdin"];
    await withScratchIndex(repo, tree, (env) => git(checkout, { env, stdin: asFields(paths) }));
  };
  await write(rawGit(repo), target.raw, plan.exact);
  await write(treeGit(repo), target.tree, plan.plain);
  deleteFiles(repo, plan.gone.filter((path) => basename(path) === ".gitignore"));

  // The ignore rules are now the snapshot's. What they cover was never in it, and so must stay.
  const candidates = plan.gone.filter((path) =>
    parentsOf(path).every((parent) =>
      isByteName(parent) || lstat(join(repo.root, parent))?.isDirectory
    )
  );
  const ignored = new Set(fields(
    (await treeGit(repo).attempt(["check-ignore", "--no-index", "-z", "--stdin"], {
      stdin: asFields(candidates.map((path) => `./${path}`)),
      env: { GIT_LITERAL_PATHSPECS: "0" },
    })).stdout,
  ));
  const deleted = plan.gone.filter((path) => !ignored.has(`./${path}`));
  await deleteByteNames(repo, undo, deleted);
  deleteFiles(repo, deleted);
  return deleted;
}
