import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { fields, userGit } from "../../git/git.ts";
import { isAncestor } from "../../git/moves.ts";
import { findObject, listTree } from "../../git/objects.ts";
import { messageOf } from "../../system/errors.ts";
import { pathMatcher } from "../../system/globs.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { requireBranch } from "../branch.ts";
import { freezeRecordPath } from "../checks/frozen.ts";
import { checkPath, checksFolder, issuesFolder, specPath } from "../layout.ts";
import { mergesIn } from "../merge/history.ts";
import { type Board, hasMarker, type Issue } from "../trackers/tracker.ts";
import { parseBrief } from "./brief.ts";
import { manifestDrift } from "./manifest.ts";
import { post } from "./mirror.ts";
import type { Run } from "./run.ts";
import { isClosed, issueNamed, type Listing, type RunEvent } from "./state.ts";

export const sliceMarker = (slug: string): string => `<!-- architect-slice: ${slug} -->`;

export const slugOf = (issue: Issue): string | undefined =>
  Array.from(
    issue.body.matchAll(/<!--\s*architect-slice:\s*([A-Za-z0-9][\w-]*(?:\.[\w-]+)*)\s*-->/g),
  )
    .at(-1)?.[1];

export const FREEZE_LINE = /^Freeze: (\w+)\r?$/gm;

export interface Ground {
  board: Board;
  /** The children that may be dispatched. */
  listings: Listing[];
  /** The others, each with the reason. They go in the digest. */
  foreign: { number: number; why: string }[];
  /** Where the manifest, the tracker, the freeze and the journal disagree. */
  drift: string[];
}

function sortChildren(run: Run, board: Board, frozen: ReadonlySet<string>) {
  const { authors, issues } = run.state;
  const numbers = new Map(issues.map(({ slug, number }) => [slug, number]));
  const listings: Listing[] = [];
  const foreign: Ground["foreign"] = [];
  const admit = (issue: Issue): Listing | string => {
    const { number, title, author } = issue;
    const slug = slugOf(issue);
    if (!authors.includes(author)) return `its author is ${author || "unknown"}`;
    if (!hasMarker(issue, run.name)) return "it has no run marker";
    if (!slug) return "it has no slice marker";
    if ((numbers.get(slug) ?? number) !== number) return `#${numbers.get(slug)} is ${slug} already`;
    if (!run.fast && !frozen.has(checkPath(run.name, slug))) return "it has no frozen check";
    const { mayTouch, mustNotTouch, taskClass, minutes, replaces, blockedBy: named } = parseBrief(
      `#\n${issue.body}`,
      `#${number}`,
    );
    numbers.set(slug, number);
    // The tracker's edges count, and so do the body's: filing may have stopped between the two.
    const edges = issue.blockedBy.filter((edge) =>
      edge.open || [...numbers.values()].includes(edge.number)
    );
    const blockedBy = [
      ...new Set([
        ...edges.map((edge) => edge.number),
        ...named.flatMap((n) => numbers.get(n) ?? []),
      ]),
    ];
    return {
      slug,
      number,
      title: oneLine(title),
      blockedBy,
      replaces,
      mayTouch,
      mustNotTouch,
      taskClass,
      minutes,
    };
  };
  for (const issue of board.children) {
    let verdict;
    try {
      verdict = admit(issue);
    } catch (error) {
      verdict = messageOf(error);
    }
    if (typeof verdict !== "string") listings.push(verdict);
    else foreign.push({ number: issue.number, why: oneLine(`${issue.title}: ${verdict}`, 400) });
  }
  return { listings, foreign };
}

async function freezeDrift(run: Run, board: Board): Promise<string[]> {
  const { freeze, outbox } = run.state;
  if (!freeze) return [];
  const head = await requireBranch(run.home, run.branch);
  if (!await findObject(run.home, freeze, "commit") || !await isAncestor(run.home, freeze, head)) {
    return [`${run.branch} does not contain the freeze ${freeze}`];
  }
  const changed = touchedPaths(await changesBetween(run.home, freeze, head))
    .filter((path) => path.startsWith(`${checksFolder(run.name)}/`));
  const posted = Array.from(board.tracking.body.matchAll(FREEZE_LINE)).at(-1)?.[1];
  const agrees = posted === freeze || outbox.some(({ body }) => body);
  return [
    ...changed.length > 0 ? [`checks changed since the freeze: ${someOf(changed)}`] : [],
    ...agrees ? [] : [`the tracking issue has the freeze ${posted ?? "missing"}, not ${freeze}`],
  ];
}

/** Commits on the factory branch that are neither an audited merge, a freeze nor a record. */
async function unaudited(run: Run): Promise<string[]> {
  const { home, name, branch } = run;
  const range = `${run.intake.base}..refs/heads/${branch}`;
  const log = await userGit(home.root)([
    ...["log", "-z", "--first-parent", "--diff-merges=first-parent", "--no-renames", "--name-only"],
    ...["--no-show-signature", "--format=%x01%H", range, "--"],
  ]);
  const known = [
    ...run.state.accepted,
    ...(await mergesIn(home, range)).map(({ commit }) => commit),
  ];
  const isRecord = pathMatcher([issuesFolder(name), checksFolder(name), specPath(name)]);
  return log.split("\x01").flatMap((entry) => {
    const [commit, ...paths] = fields(entry).map((field) => field.trim());
    const work = paths.filter((path) => path && !isRecord(path));
    const audited = !commit || known.some((id) => commit.startsWith(id)) ||
      paths.includes(freezeRecordPath(name));
    if (audited || work.length === 0) return [];
    const id = commit.slice(0, 12);
    return [
      `${id} changed ${someOf(work)} with no audit: take it off ${branch}, or rule ${id} accept`,
    ];
  });
}

/** Reads the tracker and compares it with the run's other records. It records nothing. */
export async function ground(run: Run): Promise<Ground> {
  const board = await run.tracker.read(run.intake.tracking);
  const { freeze, issues, stages } = run.state;
  const drift = [...manifestDrift(run), ...await freezeDrift(run, board), ...await unaudited(run)];
  const known = freeze && await findObject(run.home, freeze, "commit");
  const checks = known ? await listTree(run.home, known, [checksFolder(run.name)]) : [];
  const { listings, foreign } = sortChildren(run, board, new Set(checks.map(({ path }) => path)));
  if (board.tracking.state === "CLOSED" && stages.finish.state === "waiting") {
    drift.push(`the tracking issue #${board.tracking.number} is closed, but the run is ACTIVE`);
  }
  for (const { number, slug } of issues.filter((issue) => !isClosed(issue))) {
    const found = board.children.find((child) => child.number === number);
    const why = foreign.find((other) => other.number === number)?.why;
    const renamed = found && slugOf(found) !== slug && "has another slice marker";
    const fault = !found
      ? "is no longer a child of the tracking issue"
      : found.state === "CLOSED"
      ? "is closed, but was never merged"
      : why
      ? `cannot be dispatched (${why})`
      : renamed;
    if (fault) drift.push(`#${number} ${fault}: put that back, or rule ${slug} drop`);
  }
  return { board, listings, foreign, drift };
}

/** Brings the journal's list of issues up to what the tracker has. */
export function takeListings(run: Run, { board, listings, foreign }: Ground): void {
  const { state } = run;
  const open = new Set(board.children.filter((i) => i.state === "OPEN").map((i) => i.number));
  const events = listings.flatMap((listing): RunEvent[] => {
    const known = issueNamed(state, listing.slug);
    const same = known && Object.entries(listing)
      .every(([key, value]) =>
        JSON.stringify(known[key as keyof Listing]) === JSON.stringify(value)
      );
    return same || !open.has(listing.number) ? [] : [{ type: "listed", listing }];
  });
  const strangers = foreign.map(({ number, why }) => `#${number} ${why}`);
  const news = strangers.filter((line) => !state.foreign.includes(line));
  if (strangers.join() !== state.foreign.join()) {
    events.push({ type: "run", set: { foreign: strangers } });
  }
  if (news.length > 0) {
    events.push(post(run.intake.tracking, `DIGEST: never dispatched:\n${news.join("\n")}`));
  }
  if (events.length > 0) run.record(...events);
}
