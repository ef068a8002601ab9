import { findObject } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { refused } from "../system/errors.ts";
import { restoreCommand, reviseCommand } from "./advice.ts";
import { type Form, formIn } from "./forms.ts";
import { type Anchor, breachOf, frozenForm } from "./rule.ts";
import { sightings } from "./seen.ts";

/** The frozen form that a file is held to here. `bases` are trees from before HEAD, if known. */
export async function standingForm(repo: Repo, path: string, bases: readonly string[] = []) {
  const sighting = sightings(repo).get(path);
  const head = repo.git && await findObject(repo, "HEAD", "tree");
  const trees = new Set([...bases, sighting?.broken && sighting.tree, head, sighting?.tree]);
  const forms: Form[] = [];
  for (const tree of trees) if (tree) forms.push(await formIn(repo, tree, path));
  return frozenForm(forms);
}

/** Refuses if a file has left its frozen form, so that no command can bless the change. */
export async function requireIntact(repo: Repo, now: Anchor, bases: readonly string[] = []) {
  const frozen = await standingForm(repo, now.path, bases);
  const breach = breachOf(frozen, now);
  if (!breach) return;
  throw refused(
    `${now.path} is frozen, and ${breach.what} since`,
    restoreCommand(now.path, frozen?.tree),
    `or a person accepts the change: ${reviseCommand(now.path)}`,
  );
}
