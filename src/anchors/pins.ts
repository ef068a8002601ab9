import type { Draft } from "../findings/finding.ts";
import { changesBetween, touchedPaths } from "../git/diff.ts";
import { treeGit } from "../git/git.ts";
import { listTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import type { Position } from "../git/tree.ts";
import { oneLine } from "../system/text.ts";
import { commandOn, restoreCommand, reviseCommand } from "./advice.ts";
import { anchorsAmong, type Form, formIn, treesSince } from "./forms.ts";
import { anchorKind, recordOf } from "./kinds.ts";
import { entriesSince, lifts } from "./record.ts";
import { type Breach, breachOf, frozenForm, isFrozen } from "./rule.ts";
import { noteSightings, type Sighting, sightings } from "./seen.ts";

function blocker(now: Form, { line, what }: Breach, frozen: Form | undefined): Draft {
  const key = reviseCommand(now.path, ...now.text === undefined ? ["--retire"] : []);
  return {
    level: "blocker",
    rule: "frozen-file-changed",
    file: now.path,
    line,
    detail: `This frozen file ${what}.\nOnly a person may lift the freeze: ${key}`,
    suggestion: restoreCommand(now.path, frozen?.tree),
  };
}

/** A task must not converge against a blueprint that its agent is free to edit. */
const unfrozen = (path: string): Draft => ({
  level: "blocker",
  rule: "frozen-file-open",
  file: path,
  detail: "The task's blueprint is still being revised.",
  suggestion: commandOn("freeze", path),
});

const PAST = { freeze: "Frozen", revise: "Unfrozen", retire: "Retired", move: "Moved" };

/** Whoever reviews the change must see that a freeze was lifted, by whom and why. */
const notices = (base: Form, now: Form): Draft[] =>
  entriesSince(base.record, now.record).filter(lifts).map(({ act, to, at, by, why }) => ({
    level: "warning",
    rule: "frozen-file-revised",
    file: now.path,
    detail: oneLine(
      `${PAST[act]}${to ? ` to ${to}` : ""} at ${at}${by ? ` by ${by}` : ""}` +
        `${isFrozen(now) ? ", then frozen again" : ""}: ${why ?? "no reason was given"}`,
      600,
    ),
  }));

const changedAnchors = async (repo: Repo, from: string, to: string) =>
  anchorsAmong(touchedPaths(await changesBetween(repo, from, to)));

const sightingOf = (now: Form, copy: boolean | undefined): Sighting | undefined =>
  isFrozen(now) ? { tree: now.tree, copy } : undefined;

/** Whether a new anchor holds just what another one held before. */
async function isCopy(repo: Repo, before: string, { tree, path }: Form): Promise<boolean> {
  const [[made], earlier] = await Promise.all([
    listTree(repo, tree, [path]),
    listTree(repo, before),
  ]);
  return earlier.some((entry) => entry.id === made?.id && anchorKind(entry.path));
}

/**
 * Blockers for files that were frozen at the base, or at any time since, and have changed other
 * than by a longer mapping or a recorded revision; and a warning for each such revision.
 * `pinned` maps a path to a tree that holds its frozen form.
 */
export async function checkPins(
  repo: Repo,
  base: string,
  tree: string,
  pinned: Record<string, string> = {},
): Promise<Draft[]> {
  const [changed, history] = await Promise.all([
    changedAnchors(repo, base, tree),
    treesSince(repo, base),
  ]);
  const seen = sightings(repo);
  const pins = new Map(Object.entries(pinned));
  const reported = [...seen].filter(([, { broken }]) => broken === "call").map(([path]) => path);
  const touched = new Set([...changed, ...reported]);
  const paths = new Set([...touched, ...pins.keys(), ...history.keys()]);
  // A file that is as the base has it was put back by a person, or committed.
  const news = new Map<string, Sighting | undefined>(
    [...seen.keys()].filter((path) => !paths.has(path)).map((path) => [path, undefined]),
  );
  const drafts: Draft[] = [];
  for (const path of paths) {
    const sighting = touched.has(path) || pins.has(path) ? seen.get(path) : undefined;
    const [atBase, now] = await Promise.all([formIn(repo, base, path), formIn(repo, tree, path)]);
    const forms = [atBase];
    for (const id of new Set([pins.get(path), sighting?.tree, ...history.get(path) ?? []])) {
      if (id && id !== base && id !== tree) forms.push(await formIn(repo, id, path));
    }
    const frozen = frozenForm(forms);
    // A breach that the base already had is not this change's.
    const inherited = !frozen && isFrozen(atBase) ? atBase : undefined;
    const breach = breachOf(frozen ?? inherited, now);
    if (breach) drafts.push(blocker(now, breach, frozen ?? inherited));
    else if (pins.has(path) && !isFrozen(now)) drafts.push(unfrozen(path));
    drafts.push(...notices(atBase, now));
    const broken = sighting?.broken ?? "check";
    news.set(
      path,
      breach ? frozen && { tree: frozen.tree, broken } : sightingOf(now, sighting?.copy),
    );
  }
  noteSightings(repo, news);
  return drafts;
}

/** Whether the file is as it is because HEAD moved onto commits that were not made here. */
async function cameWithHead(repo: Repo, before: Position, after: Position, path: string) {
  if (!after.head || before.head === after.head) return false;
  const git = treeGit(repo);
  const files = ["--", path, recordOf(path)];
  if (await git(["diff-tree", "-r", "--name-only", after.head, after.tree, ...files])) return false;
  const known = ["--remotes", ...before.head ? [before.head] : []];
  return !await git(["rev-list", "-n1", after.head, "--not", ...known, ...files]);
}

/**
 * Blockers for what one shell command did to frozen files. Putting a file back, switching branch
 * and pulling are no breach. One that is found stays with `check` until it is mended.
 */
export async function checkCall(repo: Repo, before: Position, after: Position): Promise<Draft[]> {
  if (before.branch !== after.branch && before.head !== after.head) return [];
  const seen = sightings(repo);
  const news = new Map<string, Sighting | undefined>();
  const drafts: Draft[] = [];
  for (const path of await changedAnchors(repo, before.tree, after.tree)) {
    const sighting = seen.get(path);
    const [was, now, sighted] = await Promise.all([
      formIn(repo, before.tree, path),
      formIn(repo, after.tree, path),
      sighting && formIn(repo, sighting.tree, path),
    ]);
    const frozen = sighting?.broken ? sighted : isFrozen(was) ? was : undefined;
    const copy = was.text === undefined
      ? !sighting?.broken && isFrozen(now) && await isCopy(repo, before.tree, now)
      : sighting?.copy;
    const breach = copy && now.text === undefined ? undefined : breachOf(frozen, now);
    if (breach && !await cameWithHead(repo, before, after, path)) {
      drafts.push(blocker(now, breach, frozen));
      if (frozen) news.set(path, { tree: frozen.tree, broken: "call", copy });
    } else news.set(path, sightingOf(now, copy));
  }
  noteSightings(repo, news);
  return drafts;
}
