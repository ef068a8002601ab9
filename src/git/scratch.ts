import { basename, dirname, join, resolve } from "pathe";
import { couldNotRun } from "../system/errors.ts";
import { exists, listDirectory, lstat, writeAtomic } from "../system/files.ts";
import { tempFolder } from "../system/temp.ts";
import { fields, storeFolder, treeGit } from "./git.ts";
import { commitTree, listTree } from "./objects.ts";
import { isSecretsFile } from "./outside.ts";
import { inRepo, realPath, type Repo } from "./repo.ts";
import { submodulePaths } from "./submodules.ts";
import { workingTree } from "./tree.ts";

export interface Scratch {
  root: string;
  remove(): void;
}

/** Made from the worktree's code, so a checkout of other code must not see them. */
const BUILT =
  /(^|\/)(\.dualring|\.git|\.build|target|coverage|htmlcov|__pycache__|\.(tox|nox|gradle|next|nuxt|turbo|cache|hypothesis|claude|\w+_cache))(\/|$)|\.(pyc|tsbuildinfo|log)$/;
/** Build output. It is lent only if nothing beside or below its folder differs. */
const OUTPUT = /(^|\/)(dist|build|out|lib|esm|cjs)$/;
const DEPENDENCIES = /(^|\/)(vendor|\.yarn|\.pixi|__pypackages__|Pods|bower_components)$/;
/** How much of the other ignored files, such as generated sources, is copied. */
const COPY_BUDGET = { files: 5000, bytes: 128 * 2 ** 20 };

/**
 * Mirrors `node_modules` one level down. A workspace's package is a link into the worktree, and
 * has to lead into the checkout instead.
 */
function linkModules(repo: Repo, root: string, path: string): void {
  Deno.mkdirSync(join(root, path), { recursive: true });
  for (const { name, isDirectory, isSymlink } of listDirectory(join(repo.root, path))) {
    const entry = join(path, name);
    if (/^\.(cache|vite|vite-temp|vitest|tmp)$/.test(name) || exists(join(root, entry))) continue;
    if (isDirectory && (name.startsWith("@") || name === ".bin")) {
      linkModules(repo, root, entry);
      continue;
    }
    const source = join(repo.root, entry);
    const target = isSymlink ? inRepo(repo, realPath(source)) : undefined;
    const own = target !== undefined && !/(^|\/)node_modules\//.test(target);
    Deno.symlinkSync(own ? resolve(root, target) : source, join(root, entry));
  }
}

/** Gives a checkout what the worktree has besides its tree: dependencies and generated files. */
async function borrow(repo: Repo, root: string, changed: readonly string[]): Promise<void> {
  const git = treeGit(repo);
  const list = ["ls-files", "-z", "--others", "--directory", "--exclude-standard"];
  const always = ["node_modules", ".venv", ".env", ".env.*"].flatMap((name) => ["-x", name]);
  const ignored = fields(await git([...list, "--ignored", ...always]));
  const left = { ...COPY_BUDGET };
  const lend = (path: string): void => {
    const [from, to] = [join(repo.root, path), join(root, path)];
    const info = lstat(from);
    if (!info || BUILT.test(path) || !lstat(dirname(to))?.isDirectory) return;
    const beside = path.slice(0, -basename(path).length);
    if (OUTPUT.test(path) && changed.some((file) => file.startsWith(beside))) return;
    if (basename(path) === "node_modules") return linkModules(repo, root, path);
    if (exists(to) || exists(join(from, ".git"))) return;
    const environment = info.isDirectory &&
      ["pyvenv.cfg", "conda-meta"].some((name) => exists(join(from, name)));
    if (environment || info.isSymlink || DEPENDENCIES.test(path) || isSecretsFile(path)) {
      Deno.symlinkSync(from, to);
    } else if (left.files-- <= 0) {
      return;
    } else if (info.isDirectory) {
      Deno.mkdirSync(to);
      for (const { name } of listDirectory(from)) lend(join(path, name));
    } else if (info.isFile && info.size <= left.bytes) {
      left.bytes -= info.size;
      Deno.copyFileSync(from, to);
    }
  };
  for (const path of ignored) lend(path.replace(/\/$/, ""));
}

/** Links the worktree's submodules in, which is right only where the tree has the same ones. */
async function borrowSubmodules(
  repo: Repo,
  tree: string,
  root: string,
  changed: readonly string[],
) {
  const idIn = async (one: string, path: string) => (await listTree(repo, one, [path]))[0]?.id;
  for (const path of submodulePaths(root)) {
    const differs = changed.includes(path) &&
      await idIn(tree, path) !== await idIn((await workingTree(repo)).tree, path);
    if (differs) throw couldNotRun(`the submodule ${path} has changed, so it cannot be borrowed`);
    const to = realPath(join(root, path));
    if (!to.startsWith(`${root}/`) || !lstat(to)?.isDirectory || listDirectory(to).length) continue;
    Deno.removeSync(to);
    Deno.symlinkSync(join(repo.root, path), to);
  }
}

/** Makes the checkout a repository of one commit, since tools and tests ask git about it. */
async function checkOut(repo: Repo, tree: string, root: string): Promise<void> {
  const [store, gitDir] = [storeFolder(repo), join(root, ".git")];
  const stores = [store, ...repo.git ? [repo.git.common] : []];
  Deno.mkdirSync(join(gitDir, "refs"), { recursive: true });
  Deno.copyFileSync(join(store, "config"), join(gitDir, "config"));
  writeAtomic(
    join(gitDir, "objects/info/alternates"),
    stores.map((folder) => `${join(folder, "objects")}\n`).join(""),
  );
  const [commit] = await Promise.all([
    commitTree(repo, tree, "scratch"),
    treeGit(repo)(
      [
        "-C",
        root,
        "read-tree",
        "--reset",
        "-u",
        "--no-sparse-checkout",
        "--no-recurse-submodules",
        tree,
      ],
      { env: { GIT_WORK_TREE: root, GIT_INDEX_FILE: join(gitDir, "index") } },
    ),
  ]);
  writeAtomic(join(gitDir, "HEAD"), `${commit}\n`);
}

/**
 * Checks a tree out into a temporary folder. It lies outside the worktree, so that no search for
 * config or modules that goes upward can reach the worktree's files. `changed` names the files in
 * which the tree may differ from the worktree.
 */
export async function createScratch(
  repo: Repo,
  tree: string,
  changed: readonly string[],
): Promise<Scratch> {
  const { path: folder, remove: discard } = tempFolder();
  const root = join(folder, basename(repo.root) || "root");
  try {
    await checkOut(repo, tree, root);
    await borrow(repo, root, changed);
    await borrowSubmodules(repo, tree, root, changed);
  } catch (error) {
    discard();
    throw error;
  }
  return { root, remove: discard };
}
