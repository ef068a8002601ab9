import { join } from "pathe";
import { readText } from "../system/files.ts";
import { treeGit } from "./git.ts";
import type { Arrival } from "./moves.ts";
import { makesCommit, type Move, movesSince, withBranches } from "./reflog.ts";
import type { Repo } from "./repo.ts";
import type { Position } from "./tree.ts";

/** Where HEAD stood when some work was last measured. */
export interface Departure extends Omit<Position, "tree"> {
  /** The reflog's mark when the work began. */
  reflog?: number | undefined;
}

/** Local branches that hold what everyone shares. Any other may be the agent's own work. */
const TRUNKS = ["main", "master", "develop", "trunk"];
const MOST_COMMITS = 2000;
/** What a commit keeps when it is rebased or picked. */
const IDENTITY = "%at %ae %s";

async function isUpstream(repo: Repo, name: string): Promise<boolean> {
  if (name === "FETCH_HEAD") return true;
  const flags = ["--symbolic-full-name", "--verify", "-q", "--end-of-options"];
  const ref = await treeGit(repo).maybe(["rev-parse", ...flags, name]) ?? "";
  return /^refs\/(remotes|tags)\//.test(ref) || TRUNKS.some((one) => ref === `refs/heads/${one}`);
}

/** Whether a remote, a fetch, or a trunk other than this branch has the commit. */
async function isShared(repo: Repo, commit: string, { branch }: Position): Promise<boolean> {
  const trunks = TRUNKS.filter((name) => name !== branch).map((name) => `refs/heads/${name}`);
  const others = ["--not", "--remotes", "--tags", "FETCH_HEAD", ...trunks, "--"];
  return await treeGit(repo).maybe(["rev-list", "--ignore-missing", "-1", commit, ...others]) ===
    "";
}

/** The commit that a reflog entry brought in, if it pulls, rebases or takes upstream's state. */
async function broughtBy(repo: Repo, commit: string, entry: string, now: Position) {
  const onto = /^(?:pull|rebase).*\(finish\): .* onto ([0-9a-f]+)$/.exec(entry)?.[1];
  if (onto) return onto;
  const target = /^(?:reset: moving|branch: Reset) to (\S+)$/.exec(entry)?.[1];
  if (target) return await isUpstream(repo, target) ? commit : undefined;
  const merged = /^merge (\S+): /.exec(entry)?.[1];
  const fromOthers = merged
    ? await isUpstream(repo, merged)
    : entry.startsWith("commit (merge)")
    ? await isShared(repo, `${commit}^2`, now)
    : /^(initial )?pull/.test(entry);
  if (!fromOthers) return;
  return /Fast-forward$|^initial pull/i.test(entry) ? commit : `${commit}^2`;
}

const joining = async (repo: Repo, head: string | null, to: string): Promise<Arrival> => (
  { from: head && (await treeGit(repo).maybe(["merge-base", head, to]) ?? null), to }
);

/** What pulls and rebases have brought to a branch since it stood at `since`, oldest first. */
async function onBranch(repo: Repo, since: string | null, now: Position): Promise<Arrival[]> {
  const ref = now.branch ? `refs/heads/${now.branch}` : "HEAD";
  const log = await treeGit(repo).maybe(["log", "-g", "-n500", "--format=%H %gs", ref, "--"]) ?? "";
  const entries = log.split("\n").filter(Boolean).map((row) => row.split(/ (.*)/));
  const known = entries.findIndex(([commit]) => commit === since);
  if (known < 0 && since !== null) return [];
  const arrivals: Arrival[] = [];
  let before = since;
  for (
    const [commit = "", entry = ""] of (known < 0 ? entries : entries.slice(0, known)).reverse()
  ) {
    const to = await broughtBy(repo, commit, entry, now);
    if (to) arrivals.push(await joining(repo, before, to));
    before = commit;
  }
  return arrivals;
}

/** The commit that was checked out by the latest switch of branch, before any work on it. */
async function branchPoint(repo: Repo, now: Position): Promise<string | null> {
  const switches = ["--grep-reflog=^checkout: ", "--grep-reflog=^Branch: "];
  return await treeGit(repo).maybe(["log", "-g", "-1", ...switches, "--format=%H", "HEAD", "--"]) ||
    now.head;
}

/** Everything that git brought between two positions, whoever wrote it. */
async function brought(repo: Repo, then: Departure, now: Position, moves: readonly Move[]) {
  const recent = moves.slice(moves.findLastIndex(({ to }) => to === then.head) + 1);
  const did = (pattern: RegExp) => recent.filter(({ message }) => pattern.test(message));
  const switched = did(/^checkout: /).length > 0;
  if (then.branch === now.branch && (now.branch !== null || !switched)) {
    return await onBranch(repo, then.head, now);
  }
  if (!switched && did(/^(pull|rebase)/).length > 0) {
    // A rebase that was under way replays the person's commits. What the agent resolved is its own.
    const underWay = then.branch === null && did(/^(pull|rebase).*?\(start\):/).length === 0;
    return underWay
      ? did(/^(pull|rebase).*?\((pick|fixup|squash|reword|abort)\):/)
      : [{ from: then.head, to: now.head }];
  }
  const joined = await branchPoint(repo, now);
  return [{ from: then.head, to: joined }, ...await onBranch(repo, joined, now)];
}

/**
 * The commits that belong to the work: those made on its branch, and those made from `turn` on,
 * an agent's turn, anywhere but on a trunk. If the work itself moved to another branch, all are.
 */
function ownCommits(repo: Repo, then: Departure, now: Position, turn: number | undefined) {
  const inTurn = new Set(movesSince(repo, turn).filter(makesCommit).map(({ to }) => to));
  return withBranches(movesSince(repo, then.reflog), now.branch).filter(makesCommit)
    .filter(({ branch, to }) =>
      then.branch !== now.branch || branch === now.branch ||
      (inTurn.has(to) && !TRUNKS.includes(branch ?? ""))
    )
    .flatMap(({ to }) => to ?? []);
}

/** Arrivals less the work's own commits, which a detour by another branch or a remote brings back. */
async function without(repo: Repo, arrivals: Arrival[], own: string[]): Promise<Arrival[]> {
  if (arrivals.length === 0 || own.length === 0) return arrivals;
  const log = async (format: string, flags: string[], revisions: string[]) => {
    const argv = ["log", "--no-show-signature", "--ignore-missing", `--format=${format}`, ...flags];
    const text = await treeGit(repo).maybe([...argv, "--stdin"], { stdin: revisions.join("\n") });
    return (text ?? "").split("\n").filter(Boolean);
  };
  const identities = new Set(await log(IDENTITY, ["--no-walk"], own));
  const rest: Arrival[] = [];
  for (const { from, to } of arrivals) {
    const range = to ? [to, ...from ? [`^${from}`] : []] : [];
    const rows = to &&
      await log(`%H%x00%P%x00${IDENTITY}`, ["--topo-order", `-n${MOST_COMMITS}`], range);
    const commits = (rows || []).map((row) => row.split("\0"));
    let tip = commits[0]?.[0] ?? to;
    const undone: Arrival[] = [];
    for (const [commit = "", parents = "", identity = ""] of commits) {
      if (!identities.has(identity) || parents.includes(" ")) continue;
      if (commit === tip) tip = parents || from;
      else undone.push({ from: commit, to: parents || null });
    }
    rest.push({ from, to: tip }, ...undone);
  }
  return rest;
}

/**
 * What others' commits changed between an earlier position and now, oldest first. `turn` is the
 * reflog's mark when the agent's present turn began.
 */
export async function arrivalsBetween(repo: Repo, then: Departure, now: Position, turn?: number) {
  const all = await brought(repo, then, now, movesSince(repo, then.reflog));
  return await without(repo, all, ownCommits(repo, then, now, turn));
}

/** What a merge that is not committed yet has brought from others. */
export async function pendingArrivals(repo: Repo, then: Departure, now: Position, turn?: number) {
  const merged = repo.git && readText(join(repo.git.dir, "MERGE_HEAD"))?.split("\n")[0];
  if (!merged || !await isShared(repo, merged, now)) return [];
  const arrival = await joining(repo, now.head, merged);
  return await without(repo, [arrival], ownCommits(repo, then, now, turn));
}
