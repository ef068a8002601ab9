import type { Repo } from "../git/repo.ts";
import { commandOn, restoreCommand, reviseCommand } from "./advice.ts";
import { onDisk } from "./forms.ts";
import { anchorKind, subjectOf } from "./kinds.ts";
import { breachOf, isFrozen } from "./rule.ts";
import { sightings } from "./seen.ts";
import { standingForm } from "./standing.ts";

/**
 * Why an agent may not make an edit, or `undefined` if it may. `after` is the text that the file
 * would have: null for a delete or a move, undefined if that cannot be computed.
 */
export async function objectToEdit(
  repo: Repo,
  path: string,
  after: string | null | undefined,
): Promise<string | undefined> {
  const kind = anchorKind(path);
  if (!kind) return undefined;
  if (kind === "record") {
    return `${path} records the freezes of ${subjectOf(path)}. Only dualring writes it.`;
  }
  const now = onDisk(repo, path);
  const standing = await standingForm(repo, path);
  // An uncommitted file that a person threw away may be written anew.
  const discarded = now.text === undefined && !sightings(repo).get(path)?.broken;
  // An edit may mend a file that has left its frozen form, such as one with conflict markers.
  const owed = standing && !discarded && breachOf(standing, now) ? standing : undefined;
  const frozen = owed ?? (isFrozen(now) ? now : undefined);
  if (!frozen) return undefined;
  if (typeof after === "string" && !breachOf(frozen, { ...now, text: after })) return undefined;
  if (owed) return `${path} is frozen and was changed. Run: ${restoreCommand(path, owed.tree)}`;
  const mapping = kind === "blueprint"
    ? ` Mapping lines may be added, never changed: ${commandOn("map", path, "AC-n", "TEST")}.`
    : "";
  return `${path} is frozen.${mapping} If the file itself is wrong, say why and ask the person ` +
    `to run: ${reviseCommand(path)}`;
}
