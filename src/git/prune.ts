import { join } from "pathe";
import { listDirectory, lstat, remove } from "../system/files.ts";
import { lines } from "../system/text.ts";
import { rawGit, storeFolder } from "./git.ts";
import type { Repo } from "./repo.ts";
import { withIndex } from "./tree.ts";

/**
 * Deletes the private objects last written before `cutoff` that nothing needs: no id in `needed`,
 * no snapshot, no newer object. `git prune` would walk the user's whole history to find that out.
 */
export function pruneObjects(repo: Repo, needed: Iterable<string>, cutoff: number): Promise<void> {
  return withIndex(repo, async () => {
    const git = rawGit(repo);
    const store = join(storeFolder(repo), "objects");
    const objects = listDirectory(store).filter(({ name }) => name.length === 2).flatMap((
      { name: start },
    ) =>
      listDirectory(join(store, start))
        .map(({ name }) => ({ id: start + name, file: join(store, start, name) }))
    );
    const isOld = ({ file }: { file: string }) => Number(lstat(file)?.mtime) < cutoff;
    const { old = [], recent = [] } = Object.groupBy(objects, (o) => isOld(o) ? "old" : "recent");
    if (old.length === 0) return;

    // A snapshot is a commit of exact bytes on top of one of converted files.
    const snapshots = await git(["for-each-ref", "--format=%(objectname) %(parent)"]);
    const roots = [...needed, ...snapshots.split(/\s+/), ...recent.map(({ id }) => id)]
      .filter((id) => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(id));
    const walk = ["rev-list", "--objects", "--no-object-names", "--no-walk", "--ignore-missing"];
    const kept = new Set(lines(
      await git([...walk, "--missing=allow-any", "--stdin"], { stdin: `${roots.join("\n")}\n` }),
    ));
    // git marks an object as new when it is asked to write it again, which it may just have done.
    for (const object of old) if (!kept.has(object.id) && isOld(object)) remove(object.file);
  });
}
