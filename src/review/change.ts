import { join } from "pathe";
import type { ReviewConfig } from "../config/sections/review.ts";
import { type Change, changesBetween, DIFF_TREE, touchedPaths } from "../git/diff.ts";
import { rawGit, storeFolder } from "../git/git.ts";
import { overlayTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { couldNotRun } from "../system/errors.ts";
import { pathMatcher } from "../system/globs.ts";
import { oneLine, someOf } from "../system/text.ts";
import { isWithheld } from "./secrets.ts";

/** The difference between two trees as reviewers get it. */
export interface ShownChange {
  files: Change[];
  /** The whole diff, in as many parts as it takes. There is always one. */
  parts: string[];
  /** What changed but is not shown, and why. */
  coverage: string[];
}

const sectionsOf = (patch: string) => patch.split(/^(?=diff --git )/m);
const pathOf = (section: string) => oneLine(/ "?b\/(.*)/.exec(section)?.[1] ?? "");

/** git runs away from the worktree, whose `.gitattributes` could pass source off as binary. */
function plainDiff(repo: Repo, from: string, to: string): Promise<string> {
  const store = storeFolder(repo);
  return rawGit(repo)([
    ...["-C", store, "-c", "core.attributesFile=", ...DIFF_TREE, "-p", "-M", "-U5"],
    ...["--no-ext-diff", "--no-textconv", from, to],
  ], { env: { GIT_WORK_TREE: store, GIT_INDEX_FILE: join(store, "no-index") } });
}

/** The diff, without secrets files and those that the project calls generated. */
export async function visibleDiff(repo: Repo, from: string, to: string, omit: readonly string[]) {
  const files = await changesBetween(repo, from, to);
  const isGenerated = pathMatcher(omit);
  const { secret = [], generated = [] } = Object.groupBy(files, ({ path, oldPath }) => {
    if (isWithheld(path) || isWithheld(oldPath)) return "secret";
    return isGenerated(path) && isGenerated(oldPath) ? "generated" : "shown";
  });
  const shown = await overlayTree(repo, to, from, touchedPaths([...secret, ...generated]));
  const patch = await plainDiff(repo, from, shown);
  const binary = Array.from(patch.matchAll(/^Binary files (.*) differ$/gm), (row) => row[1] ?? "")
    .map((pair) =>
      pair.replace(/ and \/dev\/null$|^.* and (?="?b\/)/, "").replace(/^"?[ab]\//, "")
    );
  const submodules = sectionsOf(patch)
    .filter((section) => /^(new file mode|index \S+) 160000$/m.test(section)).map(pathOf);
  const note = (kind: string, paths: string[]) =>
    paths.length > 0
      ? [`Changed, but not shown to the reviewer (${kind}): ${someOf(paths, 20)}`]
      : [];
  const coverage = [
    ...note("secrets", touchedPaths(secret)),
    ...note("review.omit", touchedPaths(generated)),
    ...note("binary", binary),
    ...note("inside a submodule", submodules),
  ];
  return { files, patch: patch && `${patch}\n`, coverage };
}

/** Joins pieces in order into runs of at most `size`. A longer piece stands alone. */
function pack(pieces: readonly string[], size: number): string[] {
  const runs = [""];
  for (const piece of pieces) {
    const last = runs.at(-1) ?? "";
    if (last && last.length + piece.length > size) runs.push(piece);
    else runs[runs.length - 1] = last + piece;
  }
  return runs;
}

/** Splits a diff between files; a file that is too long between hunks, and those between lines. */
export function splitDiff(patch: string, size: number): string[] {
  const pieces = sectionsOf(patch).flatMap((section) => {
    if (section.length <= size) return [section];
    const again = `${section.slice(0, section.indexOf("\n"))} (continued)\n`;
    const room = size - again.length;
    const hunks = section.split(/^(?=@@ )/m)
      .flatMap((hunk) => hunk.length <= room ? [hunk] : hunk.split(/(?<=\n)/));
    return pack(hunks, room).map((run, at) => at === 0 ? run : again + run);
  });
  return pack(pieces, size);
}

/** The change between two trees, whole. One that cannot be shown whole is refused. */
export async function showChange(
  repo: Repo,
  base: string,
  tree: string,
  { omit, partSize, parts: most }: ReviewConfig,
): Promise<ShownChange> {
  const { patch, ...rest } = await visibleDiff(repo, base, tree, omit);
  const parts = patch.length > partSize * most ? [patch] : splitDiff(patch, partSize);
  if (parts.length <= most && parts.every((part) => part.length <= partSize)) {
    return { ...rest, parts };
  }
  const largest = sectionsOf(patch).sort((a, b) => b.length - a.length).slice(0, 3)
    .map((section) => `${pathOf(section)} (${section.length})`);
  throw couldNotRun(
    `The diff has ${patch.length} characters and does not split into ${most} parts of ` +
      `${partSize}, so nothing was reviewed. Largest: ${largest.join(", ")}`,
    "split the work into smaller tasks, or ignore generated files in .gitignore",
    "or have a person list them in review.omit, or raise review.parts or review.partSize",
  );
}
