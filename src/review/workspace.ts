import { join } from "pathe";
import { asFields, rawGit } from "../git/git.ts";
import { listTree, withScratchIndex } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { couldNotRun } from "../system/errors.ts";
import { writeAtomic } from "../system/files.ts";
import { withTempFolder } from "../system/temp.ts";
import { lines, someOf } from "../system/text.ts";
import { isWithheld } from "./secrets.ts";

/** What a host loads by itself as settings, skills or instructions. */
const STEERS_A_HOST =
  /(^|\/)(\.(claude|codex|agents|gemini|cursor)(\/|$)|((CLAUDE|AGENTS|GEMINI)(\.\w+)?\.md|\.mcp\.json)$)/i;

async function checkOut(repo: Repo, tree: string, folder: string): Promise<void> {
  const paths = (await listTree(repo, tree)).map(({ path }) => path)
    .filter((path) => !isWithheld(path) && !STEERS_A_HOST.test(path));
  const { code, stderr } = await withScratchIndex(repo, tree, (env) =>
    // A symlink comes out as a file that names its target, so none leads out of the copy.
    rawGit(repo).attempt(
      ["-c", "core.symlinks=false", "checkout-index", "-f", "-z", "--stdin", `--prefix=${folder}/`],
      { env: { ...env, LC_ALL: "C" }, stdin: asFields(paths) },
    ));
  // A partial clone never fetched the files outside its sparse checkout, which nobody changed.
  const faults = lines(stderr).filter((line) => line && !line.includes("unable to read"));
  if (code !== 0 && faults.length > 0) {
    throw couldNotRun(
      `Cannot copy the tree for the reviewer: ${someOf(faults, 2)}`,
      "check TMPDIR",
    );
  }
}

/**
 * Gives reviewers a copy of a tree to read: the very tree that is judged, whatever is edited
 * meanwhile, with no ignored or secrets file in it and nothing that would instruct their host.
 */
export function withWorkspace<T>(
  repo: Repo,
  tree: string | undefined,
  extras: Readonly<Record<string, string>>,
  step: (folder: string) => Promise<T>,
): Promise<T> {
  return withTempFolder(async (folder) => {
    if (tree) await checkOut(repo, tree, folder);
    for (const [name, text] of Object.entries(extras)) writeAtomic(join(folder, name), text);
    return await step(folder);
  });
}
