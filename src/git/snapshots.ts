import { basename } from "pathe";
import { safeName } from "../system/hash.ts";
import { type Git, rawGit, treeGit, userGit } from "./git.ts";
import { commitTree } from "./objects.ts";
import { rawTree } from "./raw-tree.ts";
import type { Repo } from "./repo.ts";
import { workingTree } from "./tree.ts";

/** Why a snapshot was taken. `undo` and `drifted` are never what a task is restored to. */
export type SnapshotKind = "manual" | "start" | "passed" | "rollback" | "undo" | "drifted";

/** The files as git would commit them and, where they were on disk, byte for byte. */
export interface Content {
  tree: string;
  raw?: string | undefined;
}

export interface Snapshot extends Content {
  /** The first digits of its commit. */
  id: string;
  ref: string;
  task: string;
  kind: SnapshotKind;
  at: string;
  /** `copy`: kept in the state folder, outside git or where `.git` cannot be written. */
  backend: "git" | "copy";
}

type Label = Omit<Snapshot, "id" | "ref" | "backend">;

const ID_LENGTH = 12;

function refPrefix({ git }: Repo): string {
  const linked = git && git.dir !== git.common;
  return `refs/dualring/${linked ? `worktree-${safeName(basename(git.dir))}` : "main"}`;
}

/** Copies a private commit into the user's repository and names it there. False if it cannot. */
async function publish(repo: Repo, ref: string, commit: string, head: string | null) {
  if (!repo.git) return false;
  const pack = await treeGit(repo).attempt(
    ["pack-objects", "--revs", "--local", "--stdout", "-q"],
    {
      stdin: `${commit}\n${head ? `^${head}\n` : ""}`,
    },
  );
  const git = userGit(repo.root);
  return await git.maybe(["unpack-objects", "-q"], { stdin: pack.bytes }) !== undefined &&
    await treeGit(repo).maybe(["update-ref", ref, commit]) !== undefined;
}

/** Keeps a content as a snapshot. */
export async function keepSnapshot(
  repo: Repo,
  task: string,
  kind: SnapshotKind,
  { tree, raw }: Content,
  head: string | null,
): Promise<Snapshot> {
  const label: Label = { task, kind, at: new Date().toISOString(), tree, raw };
  const message = `dualring snapshot\n\n${JSON.stringify(label)}\n`;
  let commit = await commitTree(repo, tree, message, head ?? undefined);
  if (raw && raw !== tree) commit = await commitTree(repo, raw, message, commit);
  const id = commit.slice(0, ID_LENGTH);
  const ref = `${refPrefix(repo)}/${safeName(task)}/${label.at.replace(/[-:.]/g, "")}-${id}`;
  if (await publish(repo, ref, commit, head)) return { id, ref, backend: "git", ...label };
  await rawGit(repo)(["update-ref", ref, commit]);
  return { id, ref, backend: "copy", ...label };
}

/** Takes a snapshot of the worktree as it is. `extra` adds files that are no part of it. */
export async function createSnapshot(
  repo: Repo,
  task: string,
  kind: SnapshotKind,
  extra: readonly string[] = [],
): Promise<Snapshot> {
  const { tree, head } = await workingTree(repo);
  return await keepSnapshot(
    repo,
    task,
    kind,
    { tree, raw: await rawTree(repo, tree, extra) },
    head,
  );
}

const backends = (repo: Repo): [Snapshot["backend"], Git][] =>
  repo.git ? [["git", treeGit(repo)], ["copy", rawGit(repo)]] : [["copy", rawGit(repo)]];

/** This worktree's snapshots, or those of one task, oldest first. */
export async function listSnapshots(repo: Repo, task?: string): Promise<Snapshot[]> {
  const prefix = task === undefined ? refPrefix(repo) : `${refPrefix(repo)}/${safeName(task)}`;
  const lists = await Promise.all(
    backends(repo).map(async ([backend, git]) => {
      const rows = await git(["for-each-ref", "--format=%(objectname) %(refname) %(body)", prefix]);
      return [...rows.matchAll(/^(\w+) (\S+) (\{.*\})$/gm)].map((
        [, commit = "", ref = "", label],
      ) => (
        { id: commit.slice(0, ID_LENGTH), ref, backend, ...JSON.parse(label ?? "") as Label }
      ));
    }),
  );
  return lists.flat().sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** The snapshot with that id or ref; else the newest one of that task that is safe to go back to. */
export async function findSnapshot(repo: Repo, name: string): Promise<Snapshot | undefined> {
  const all = await listSnapshots(repo);
  return all.find(({ id, ref }) => name === id || name === ref) ??
    all.findLast(({ task, kind }) => task === name && kind !== "undo" && kind !== "drifted");
}

export async function deleteSnapshots(repo: Repo, doomed: readonly Snapshot[]): Promise<void> {
  for (const [backend, git] of backends(repo)) {
    const refs = doomed.filter((snapshot) => snapshot.backend === backend);
    const stdin = refs.map(({ ref }) => `delete ${ref}\n`).join("");
    if (stdin) await git(["update-ref", "--stdin"], { stdin });
  }
}
