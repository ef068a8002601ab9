import { basename, dirname, join } from "pathe";
import { treeGit } from "../git/git.ts";
import { treeOf } from "../git/objects.ts";
import { inRepo, type Repo, statePath } from "../git/repo.ts";
import { refused } from "../system/errors.ts";
import { exists } from "../system/files.ts";
import { stamp } from "../system/text.ts";
import { reviseCommand } from "./advice.ts";
import { type Form, formIn, onDisk, treesByAnchor } from "./forms.ts";
import { recordOf } from "./kinds.ts";
import { entriesSince, lifts } from "./record.ts";
import { type Anchor, breachOf, breachOfRecord, isFrozen } from "./rule.ts";
import { standingForm } from "./standing.ts";
import { alone, put } from "./write.ts";

export interface Restoration {
  changed: boolean;
  /** The root-relative folder that holds what was replaced. */
  kept: string | undefined;
}

/** The newest committed text that the present record vouches for. */
async function vouchedFor(repo: Repo, now: Anchor): Promise<Form | undefined> {
  const history = await treesByAnchor(repo, ["--all", "--", now.path]);
  for (const tree of history.get(now.path)?.reverse() ?? []) {
    const form = await formIn(repo, tree, now.path);
    if (!breachOfRecord({ ...now, text: form.text })) return form;
  }
  return undefined;
}

/** Replaces files with those of a tree, and moves what stood there into the state folder. */
async function takeFrom(repo: Repo, tree: string, paths: string[]): Promise<Restoration> {
  const folder = statePath(repo, "replaced", `${stamp()}-${Deno.pid}`);
  for (const path of paths) {
    const blob = await treeGit(repo).attempt(["cat-file", "--filters", `${tree}:${path}`]);
    const aside = join(folder, basename(path));
    if (exists(join(repo.root, path))) {
      Deno.mkdirSync(dirname(aside), { recursive: true });
      Deno.renameSync(join(repo.root, path), aside);
    }
    if (blob.code === 0) put(repo, path, blob.bytes);
  }
  return { changed: true, kept: exists(folder) ? inRepo(repo, folder) : undefined };
}

/** Puts a frozen file and its record back: as `from` has them, or else as they last stood. */
export const restoreAnchor = (repo: Repo, path: string, from?: string, bases?: readonly string[]) =>
  alone(repo, async (): Promise<Restoration> => {
    const now = onDisk(repo, path);
    const standing = await standingForm(repo, path, bases);
    const named = from === undefined
      ? undefined
      : await formIn(repo, await treeOf(repo, from), path);
    if (named && !isFrozen(named)) {
      throw refused(`${path} is not frozen in ${from}`, "leave out --from");
    }
    const frozen = named ?? standing;
    if (!breachOf(frozen, now)) {
      if (frozen || isFrozen(now)) return { changed: false, kept: undefined };
      throw refused(
        `${path} is not frozen, and no frozen form of it is known`,
        "name one with --from",
      );
    }
    // A revision that is on record stays on record, so only its own text will do.
    const revised = frozen && entriesSince(frozen.record, now.record).some(lifts);
    if (frozen && !revised) return await takeFrom(repo, frozen.tree, [path, recordOf(path)]);
    const vouched = await vouchedFor(repo, now);
    if (vouched) return await takeFrom(repo, vouched.tree, [path]);
    throw refused(
      `No copy of ${path} as it was frozen is in this checkout`,
      "undo the change by hand",
      `or a person accepts it: ${reviseCommand(path)}`,
    );
  });
