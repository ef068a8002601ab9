import { fields, treeGit } from "./git.ts";
import { isByteName } from "./names.ts";
import type { Repo } from "./repo.ts";

export interface Change {
  status: "added" | "modified" | "deleted" | "renamed";
  /** Root-relative. For a deleted file, where it was. */
  path: string;
  /** Where the base has the file: the same as `path` unless it was renamed. */
  oldPath: string;
  /** False for a symlink, a submodule, a deleted file, or a name that no tool can be given. */
  regular: boolean;
  submodule?: true;
}

/** A larger file counts as binary in a patch, so that it is never held in memory. */
const MAX_DIFFED_BYTES = 64 * 2 ** 20;

/** How every comparison of trees begins. `.gitmodules` may ask git to overlook a submodule. */
export const DIFF_TREE = [
  ...["-c", `core.bigFileThreshold=${MAX_DIFFED_BYTES}`],
  ...["diff-tree", "-r", "--ignore-submodules=none"],
];

const STATUS: Record<string, Change["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** The files that differ between two trees. */
export async function changesBetween(
  repo: Repo,
  from: string,
  to: string,
  { renames = true } = {},
): Promise<Change[]> {
  if (from === to) return [];
  const compare = [...DIFF_TREE, "-z", renames ? "-M" : "--no-renames", "--raw", from, to];
  const parts = fields(await treeGit(repo)(compare));
  const changes: Change[] = [];
  for (let at = 0; at < parts.length;) {
    const [, mode = "", , , letter = ""] = parts[at++]?.split(" ") ?? [];
    const status = STATUS[letter.charAt(0)] ?? "modified";
    const oldPath = parts[at++] ?? "";
    const path = status === "renamed" ? parts[at++] ?? "" : oldPath;
    const regular = mode.startsWith("100") && !isByteName(path);
    changes.push({ status, path, oldPath, regular, ...mode === "160000" && { submodule: true } });
  }
  return changes;
}

/** Every path that the changes touch: both names of a renamed file. */
export const touchedPaths = (
  changes: readonly Change[],
): string[] => [...new Set(changes.flatMap((change) => [change.oldPath, change.path]))];

export interface PatchOptions {
  paths?: readonly string[];
  context?: number;
}

/** The unified diff of two trees, whatever diff drivers and prefixes the user has set. */
export const patchBetween = (
  repo: Repo,
  from: string,
  to: string,
  { paths = [], context = 3 }: PatchOptions = {},
): Promise<string> =>
  treeGit(repo)([
    ...[...DIFF_TREE, "-p", "-M", "--no-ext-diff", "--no-textconv", `-U${context}`],
    ...[from, to, "--", ...paths],
  ]);
