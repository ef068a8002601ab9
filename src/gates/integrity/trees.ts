import { asFields, treeGit } from "../../git/git.ts";
import { overlayTree, withScratchIndex } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { mapFew } from "../../system/slots.ts";
import { withTestsOf } from "./code/inline.ts";
import type { Edit } from "./edits.ts";
import { testSections, withSections } from "./manifests.ts";
import type { Role } from "./roles.ts";

/** The tree `onto` with files of the given texts. */
export async function withTexts(repo: Repo, onto: string, texts: ReadonlyMap<string, string>) {
  if (texts.size === 0) return onto;
  const git = treeGit(repo);
  const rows = await mapFew(
    texts,
    async ([path, stdin]) =>
      `100644 ${await git(["hash-object", "-w", "--stdin"], { stdin })}\t${path}`,
  );
  return await withScratchIndex(repo, onto, async (env) => {
    await git(["update-index", "--replace", "-z", "--index-info"], { env, stdin: asFields(rows) });
    return await git(["write-tree"], { env });
  });
}

/** An edit under one of its names, with what the file of that name is to the suite. */
export interface Part {
  edit: Edit;
  path: string;
  role: Role;
}

export interface Sides {
  repo: Repo;
  from: string;
  to: string;
}

/** The present tree, with the tests and harness among `parts` as they were. */
export async function takenBack({ repo, from, to }: Sides, parts: readonly Part[]) {
  const texts = new Map<string, string>();
  const whole: string[] = [];
  for (const { edit, path, role } of parts) {
    const { before, after, status } = edit;
    if (role === "code") continue;
    if (role !== "inline" && role !== "manifest") whole.push(path);
    else if (path === edit.path && status !== "deleted" && (role === "inline" || before.text)) {
      const text = role === "inline"
        ? withTestsOf(after, before)
        : withSections(path, after.text, before.text, testSections(path) ?? []);
      if (text !== after.text) texts.set(path, text);
    }
  }
  return await withTexts(repo, await overlayTree(repo, to, from, whole), texts);
}

/** The earlier code, with the present tests and harness. */
export async function broughtForward({ repo, from, to }: Sides, parts: readonly Part[]) {
  const texts = new Map<string, string>();
  const whole: string[] = [];
  for (const { edit, path, role } of parts) {
    if (role === "code") continue;
    if (role !== "inline") whole.push(path);
    else if (path === edit.oldPath && edit.status !== "added") {
      texts.set(path, withTestsOf(edit.before, edit.after));
    }
  }
  return await withTexts(repo, await overlayTree(repo, from, to, whole), texts);
}
