import { type Change, changesBetween } from "../git/diff.ts";
import { workingTree } from "../git/tree.ts";
import { mapFew } from "../system/slots.ts";
import { lines } from "../system/text.ts";
import type { Bench } from "./bench.ts";
import type { Trail } from "./fast.ts";

/** How many other changed files are searched for the origin of a new file's code. */
const MOST_ORIGINS = 12;

/** Whether two texts share half their lines, which is about when git sees a rename. */
function alike(before = "", after = ""): boolean {
  const rowsOf = (text: string) => new Set(lines(text).filter((row) => row.trim()));
  const [old, now] = [rowsOf(before), rowsOf(after)];
  return old.intersection(now).size * 2 >= Math.max(1, old.size, now.size);
}

/** What differs from the base by the trail alone, the latest edits first. No folder is read. */
async function changesAlong(bench: Bench, files: readonly string[], trail: Trail) {
  const earlier = await changesBetween(bench.repo, bench.base, trail.tree);
  const origins = new Map(earlier.map(({ path, oldPath }) => [path, oldPath]));
  const edited = new Set([...files, ...trail.edited().slice(-4 * MOST_ORIGINS).reverse()]);
  const latest = await mapFew(edited, async (path): Promise<Change[]> => {
    const oldPath = origins.get(path) ?? path;
    const [was, regular] = [await bench.baseText(oldPath) !== undefined, bench.head.has(path)];
    if (!regular) return was ? [{ status: "deleted", path: oldPath, oldPath, regular }] : [];
    const status = !was ? "added" : oldPath === path ? "modified" : "renamed";
    return [{ status, path, oldPath, regular }];
  });
  const changes = new Set([...latest.flat(), ...earlier.filter(({ path }) => !edited.has(path))]);
  const gone = [...changes].filter(({ status }) => status === "deleted").slice(0, MOST_ORIGINS);
  const texts = await mapFew(gone, ({ oldPath }) => bench.baseText(oldPath));
  for (const change of changes) {
    if (change.status !== "added" || !files.includes(change.path)) continue;
    const text = bench.head.read(change.path);
    const origin = gone.find((one, at) => changes.has(one) && alike(texts[at], text));
    if (!origin) continue;
    changes.delete(origin);
    Object.assign(change, { status: "renamed", oldPath: origin.oldPath });
  }
  return [...changes];
}

/** The files' changes, and what a new file may have come from: a renamed or a shortened one. */
export async function withOrigins(
  bench: Bench,
  files: readonly string[],
  trail: Trail | undefined,
): Promise<Change[]> {
  const changes = trail
    ? await changesAlong(bench, files, trail)
    : await changesBetween(bench.repo, bench.base, (await workingTree(bench.repo)).tree);
  const wanted = new Set(files);
  const others = changes.filter(({ path, status }) => !wanted.has(path) && status !== "added");
  return [...changes.filter(({ path }) => wanted.has(path)), ...others.slice(0, MOST_ORIGINS)];
}
