import { join } from "pathe";
import { fields, treeGit } from "../git/git.ts";
import { readFromTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { readBytes } from "../system/files.ts";
import { anchorKind, recordOf, subjectOf } from "./kinds.ts";
import { parseRecord } from "./record.ts";
import type { Anchor } from "./rule.ts";

/** An anchor as a tree holds it. */
export type Form = Anchor & { tree: string };

/** How far back the base is looked for among the commits of HEAD. */
const MAX_COMMITS = 5000;

/** The exact text, with any BOM, so that writing it back changes nothing else. */
export function readExact(repo: Repo, path: string): string | undefined {
  const bytes = readBytes(join(repo.root, path));
  return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
}

export const onDisk = (repo: Repo, path: string): Anchor => ({
  path,
  text: readExact(repo, path),
  record: parseRecord(readExact(repo, recordOf(path)), recordOf(path)),
});

export async function formIn(repo: Repo, tree: string, path: string): Promise<Form> {
  const [text, record] = await Promise.all(
    [path, recordOf(path)].map((file) => readFromTree(repo, tree, file)),
  );
  return { tree, path, text, record: parseRecord(record, recordOf(path)) };
}

/** The anchors that these paths are, or are the records of. */
export const anchorsAmong = (paths: readonly string[]): string[] => [
  ...new Set(paths.filter(anchorKind).map(subjectOf)),
];

/** For each anchor, the trees of the commits in a range that touched it, oldest first. */
export async function treesByAnchor(repo: Repo, range: string[]): Promise<Map<string, string[]>> {
  const log = await treeGit(repo).maybe([
    ...["log", "-z", "--reverse", "--topo-order", "--no-renames", "--no-show-signature"],
    ...["--no-follow", "--root", "--name-only", "--format=/%T", ...range],
  ]);
  const trees = new Map<string, string[]>();
  let tree = "";
  for (const field of fields(log ?? "").map((field) => field.replace(/^\n/, ""))) {
    if (field.startsWith("/")) tree = field.slice(1);
    else if (anchorKind(field)) {
      const known = trees.get(subjectOf(field)) ?? [];
      if (known.at(-1) !== tree) known.push(tree);
      trees.set(subjectOf(field), known);
    }
  }
  return trees;
}

/** The same for the commits since the one whose tree is `base`. Empty if there is none. */
export async function treesSince(repo: Repo, base: string): Promise<Map<string, string[]>> {
  const list = ["rev-list", `-n${MAX_COMMITS}`, "--no-commit-header", "--format=%T %H", "HEAD"];
  const commits = (repo.git && await treeGit(repo).maybe([...list, "--"]))?.split("\n") ?? [];
  const at = commits.findIndex((row) => row.startsWith(`${base} `));
  if (at <= 0) return new Map();
  return await treesByAnchor(repo, [`${commits[at]?.split(" ")[1]}..HEAD`, "--"]);
}
