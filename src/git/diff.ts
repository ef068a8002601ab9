import { fields, treeGit } from "./git.ts";
import type { Repo } from "./repo.ts";

export interface Change {
  status: "added" | "modified" | "deleted" | "renamed";
  /** Root-relative. For a deleted file, where it was. */
  path: string;
  /** Where the base has the file: the same as `path` unless it was renamed. */
  oldPath: string;
  /** False for a symlink, a submodule or a deleted file. */
  regular: boolean;
}

const STATUS: Record<string, Change["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** The files that differ between two trees. */
export async function changesBetween(
  repo: Repo,
  from: string,
  to: string,
  { renames = true } = {},
): Promise<Change[]> {
  if (from === to) return [];
  const compare = ["diff-tree", "-r", "-z", renames ? "-M" : "--no-renames", "--raw", from, to];
  const parts = fields(await treeGit(repo)(compare));
  const changes: Change[] = [];
  for (let at = 0; at < parts.length;) {
    const [, mode = "", , , letter = ""] = parts[at++]?.split(" ") ?? [];
    const status = STATUS[letter.charAt(0)] ?? "modified";
    const oldPath = parts[at++] ?? "";
    const path = status === "renamed" ? parts[at++] ?? "" : oldPath;
    changes.push({ status, path, oldPath, regular: mode.startsWith("100") });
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
    ...["diff-tree", "-r", "-p", "-M", "--no-ext-diff", "--no-textconv", `-U${context}`],
    ...[from, to, "--", ...paths],
  ]);
