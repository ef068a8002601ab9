import { forgetSightings } from "../../anchors/seen.ts";
import { findRepo } from "../../git/repo.ts";
import {
  createSnapshot,
  deleteSnapshots,
  findSnapshot,
  listSnapshots,
} from "../../git/snapshots.ts";
import type { LoopEvent } from "../../loop/events.ts";
import { reversePrompt } from "../../loop/next.ts";
import { openTask } from "../../loop/state.ts";
import { readState, recordIf } from "../../loop/store.ts";
import { refused } from "../../system/errors.ts";
import { oneLine, plural } from "../../system/text.ts";
import { command, group } from "../command.ts";

const create = command({
  summary: "Keep the worktree as it is, untracked files too",
  example: "dualring snapshot create add-login",
  operands: ["<task>"],
  async run([task]) {
    const repo = findRepo();
    const snapshot = await createSnapshot(repo, task, "manual");
    const noted: LoopEvent = { type: "snapshot", ref: snapshot.ref };
    recordIf(repo, (state) => openTask(state)?.id === task ? [noted] : []);
    return { json: { ok: true, ...snapshot }, text: `Snapshot ${snapshot.id} of ${task}.` };
  },
});

const list = command({
  summary: "List this worktree's snapshots, oldest first",
  example: "dualring snapshot list add-login",
  operands: ["[task]"],
  async run([task]) {
    const snapshots = await listSnapshots(findRepo(), task);
    const rows = snapshots.map((one) =>
      `${one.id}  ${one.at}  ${one.kind.padEnd(8)}  ${oneLine(one.task)}`
    );
    return {
      json: { refs: snapshots.map(({ ref }) => ref), snapshots },
      text: rows.join("\n") || "No snapshots.",
    };
  },
});

const restore = command({
  summary: "Put the files back as a snapshot has them; this can be undone",
  details: "A task's name stands for its newest snapshot that is not an undo or a drifted tree. " +
    "Ignored files, nested repositories, the index and the stash stay as they are.",
  example: "dualring snapshot restore add-login",
  operands: ["<task-or-id>"],
  async run([name]) {
    const repo = findRepo();
    const task = openTask(readState(repo));
    const drift = task?.drift?.done ? undefined : task?.drift;
    const target = await findSnapshot(repo, drift && name === task?.id ? drift.target : name);
    if (!target) {
      throw refused(
        `There is no snapshot or task ${JSON.stringify(name)}`,
        "dualring snapshot list",
      );
    }
    const { restoreSnapshot } = await import("../../git/restore.ts");
    const { undo, written, deleted } = await restoreSnapshot(repo, target);
    forgetSightings(repo);
    const verdict = target.id === drift?.target ? task?.verdict : undefined;
    if (verdict) {
      recordIf(repo, () => [{ type: "rollback", lost: verdict.lost, snapshot: target.id }]);
    }
    return {
      json: {
        ok: true,
        restored: target.ref,
        backend: target.backend,
        undo: undo.id,
        written,
        deleted,
      },
      text:
        `Restored ${target.id}: ${
          plural(written.length, "file")
        } written, ${deleted.length} deleted. ` +
        `Undo: dualring snapshot restore ${undo.id}${verdict ? `\n${reversePrompt(verdict)}` : ""}`,
    };
  },
});

const cleanup = command({
  summary: "Delete a task's snapshots; those that an open task rolls back to stay",
  example: "dualring snapshot cleanup add-login",
  operands: ["<task>"],
  async run([name]) {
    const repo = findRepo();
    const task = openTask(readState(repo));
    const needed = [task?.safe.snapshot, task?.drift?.target, task?.drift?.drifted];
    const doomed = (await listSnapshots(repo, name)).filter(({ id }) => !needed.includes(id));
    await deleteSnapshots(repo, doomed);
    return {
      json: { ok: true, removed: doomed.map(({ ref }) => ref) },
      text: `Deleted ${plural(doomed.length, "snapshot")}.`,
    };
  },
});

export default group({
  summary: "Keep and restore whole states of the worktree",
  example: "dualring snapshot create add-login",
  verbs: { create, list, restore, cleanup },
});
