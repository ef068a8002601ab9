import { changesBetween } from "../../git/diff.ts";
import { treeGit } from "../../git/git.ts";
import { readFromTree } from "../../git/objects.ts";
import { mapFew } from "../../system/slots.ts";
import { ignoredBy } from "../job.ts";
import type { Ring } from "../ring.ts";
import { type Code, dialectOf, MAX_CODE_LENGTH, readCode } from "./code/tokens.ts";

/** A file that differs between an earlier tree and the worktree. */
export interface Edit {
  path: string;
  oldPath: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** Empty where the file is absent, and for files that hold neither code nor settings. */
  before: Code;
  after: Code;
  /** The lines that the change wrote, and those that it took away. White space does not count. */
  added: Set<number>;
  removed: Set<number>;
}

const SETTINGS = /\.(toml|jsonc?|json5|ini|cfg|xml|ya?ml|properties|mod)$|(^|\/)\.\w+(rc|ignore)$/;
const isRead = (path: string) =>
  !!dialectOf(path) || (SETTINGS.test(path) && !/[-.]lock\.\w+$/.test(path));

const range = (start = "0", count = "1") =>
  Array.from({ length: Number(count) }, (_, at) => Number(start) + at);

/** The added and removed lines of each file in a patch without context, by its present name. */
export function linesInPatch(patch: string): Map<string, Pick<Edit, "added" | "removed">> {
  const files = new Map<string, Pick<Edit, "added" | "removed">>();
  for (const section of patch.split(/^diff --git /m)) {
    const [, from = "", to = ""] = /^--- (.+?)\t?\n\+\+\+ (.+?)\t?\n@@/m.exec(section) ?? [];
    const name = (to === "/dev/null" ? from : to).replace(/^"(.*)"$/, "$1").replace(/\\(.)/g, "$1");
    const hunks = [...section.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)];
    files.set(name.slice(2), {
      removed: new Set(hunks.flatMap((hunk) => range(hunk[1], hunk[2]))),
      added: new Set(hunks.flatMap((hunk) => range(hunk[3], hunk[4]))),
    });
  }
  return files;
}

async function readEdits(ring: Ring, from: string): Promise<Edit[]> {
  const { repo, tree } = ring;
  const ignored = await ignoredBy(ring.config);
  const changes = (from === ring.base ? ring.changes : await changesBetween(repo, from, tree))
    .filter(({ path, oldPath }) => !ignored(path) || !ignored(oldPath));
  const read = changes.filter(({ path }) => isRead(path));
  const paths = read.length > 200 ? [] : read.flatMap(({ path, oldPath }) => [path, oldPath]);
  const patch = read.length === 0 ? "" : await treeGit(repo)([
    ...["-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-M", "-w", "-U0"],
    ...["--no-ext-diff", "--no-textconv", from, tree, "--", ...paths],
  ]);
  const lines = linesInPatch(patch);
  return await mapFew(changes, async ({ path, oldPath, status, regular }) => {
    const before = status === "added" || !isRead(oldPath)
      ? ""
      : await (from === ring.base ? ring.baseText(oldPath) : readFromTree(repo, from, oldPath));
    const after = regular && isRead(path) ? ring.head.read(path) : "";
    return {
      ...{ path, oldPath, status, added: new Set<number>(), removed: new Set<number>() },
      ...lines.get(path),
      before: codeOf(oldPath, before?.replace(/^\ufeff/, "")),
      after: codeOf(path, after),
    };
  });
}

/** Settings are kept as text, and only code is split into tokens. */
const codeOf = (path: string, text = ""): Code =>
  dialectOf(path)
    ? readCode(path, text)
    : { ...readCode(path), text: text.length > MAX_CODE_LENGTH ? "" : text };

const known = new WeakMap<Ring, Map<string, Promise<Edit[]>>>();

/** What changed since a tree, by default the base. Each ring reads it once. */
export function editsOf(ring: Ring, from = ring.base): Promise<Edit[]> {
  const byTree = known.get(ring) ?? new Map<string, Promise<Edit[]>>();
  const edits = byTree.get(from) ?? readEdits(ring, from);
  known.set(ring, byTree.set(from, edits));
  return edits;
}

/** Runs of consecutive lines, each as its first and last. */
export function runsOf(lines: Iterable<number>): [number, number][] {
  const runs: [number, number][] = [];
  for (const line of [...lines].sort((a, b) => a - b)) {
    const last = runs.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else runs.push([line, line]);
  }
  return runs;
}
