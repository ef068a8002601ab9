import { join } from "pathe";
import { exists } from "../system/files.ts";
import { treeGit } from "./git.ts";
import { mergeTrees } from "./merge-trees.ts";
import { overlayTree, treeOf } from "./objects.ts";
import type { Repo } from "./repo.ts";
import type { Position } from "./tree.ts";

/** A change that came from elsewhere, as the commits before and after it. */
export interface Arrival {
  from: string | null;
  to: string | null;
}

/** Whether a rebase or merge has stopped half way, with other people's changes in the files. */
export const isUnsettled = ({ git }: Repo): boolean =>
  !!git &&
  ["rebase-merge", "rebase-apply", "MERGE_HEAD"].some((name) => exists(join(git.dir, name)));

export const isAncestor = async (repo: Repo, older: string, newer: string): Promise<boolean> =>
  await treeGit(repo).maybe(["merge-base", "--is-ancestor", older, newer]) !== undefined;

/** The commit that a reflog entry brought in, if it is a pull, a rebase or a merge of upstream. */
async function broughtBy(repo: Repo, commit: string, entry: string): Promise<string | undefined> {
  const git = treeGit(repo);
  const onto = /^(?:pull|rebase).*\(finish\): .* onto ([0-9a-f]+)$/.exec(entry)?.[1];
  if (onto) return onto;
  const merged = /^merge (\S+): /.exec(entry)?.[1];
  if (merged) {
    // A merge of any other local branch may be the agent's own work.
    const ref = await git.maybe(["rev-parse", "--symbolic-full-name", "--verify", "-q", merged]);
    const upstream = /^refs\/(remotes\/|heads\/(main|master)$)/.test(ref ?? "");
    if (!upstream && merged !== "FETCH_HEAD") return;
  } else if (entry.startsWith("commit (merge)")) {
    const shared = ["--remotes", "--branches=[m]ain", "--branches=[m]aster"];
    const own = await git.maybe(["rev-list", "-1", `${commit}^2`, "--not", ...shared]);
    if (own !== "") return;
  } else if (!/^(initial )?pull/.test(entry)) return;
  return /Fast-forward$|^initial pull/i.test(entry) ? commit : `${commit}^2`;
}

/** What pulls and rebases have brought to a branch since it stood at `since`, oldest first. */
export async function arrivalsSince(repo: Repo, since: string | null, now: Position) {
  const git = treeGit(repo);
  const ref = now.branch ? `refs/heads/${now.branch}` : "HEAD";
  const log = await git.maybe(["log", "-g", "-n", "500", "--format=%H %gs", ref, "--"]) ?? "";
  const entries = log.split("\n").filter(Boolean).map((row) => row.split(/ (.*)/));
  const known = entries.findIndex(([commit]) => commit === since);
  const arrivals: Arrival[] = [];
  let before = since;
  if (known < 0 && since !== null) return arrivals;
  for (
    const [commit = "", entry = ""] of entries.slice(0, known < 0 ? undefined : known).reverse()
  ) {
    const to = await broughtBy(repo, commit, entry);
    if (to) {
      arrivals.push({
        from: before && (await git.maybe(["merge-base", before, to]) ?? null),
        to,
      });
    }
    before = commit;
  }
  return arrivals;
}

/** `tree` with the changes of each arrival merged in. Where the two conflict, the arrival wins. */
export async function carry(repo: Repo, tree: string, arrivals: readonly Arrival[]) {
  for (const arrival of arrivals) {
    const [from, to] = await Promise.all([treeOf(repo, arrival.from), treeOf(repo, arrival.to)]);
    const merged = await mergeTrees(repo, from, tree, to);
    tree = await overlayTree(repo, merged.tree, to, merged.conflicts);
  }
  return tree;
}
