import { join } from "pathe";
import { listDirectory } from "../../system/files.ts";
import { ignoredAmong } from "../exempt.ts";
import { folderOf, foldersUp, inFolder } from "../site.ts";
import type { TestCase } from "../tests/run.ts";
import type { Suite } from "../tests/suite.ts";
import type { Remark } from "./remarks.ts";

/** Harness files beside the tests that are no part of the tree, so that no replay leaves them out. */
export async function ignoredHarness({ ring, language }: Suite, tests: readonly TestCase[]) {
  const folders = new Set([...new Set(tests.map(({ file }) => folderOf(file)))].flatMap(foldersUp));
  const tracked = new Set(ring.projects.paths);
  const loose = [...folders].filter((folder) => !folder.startsWith("..")).flatMap((folder) =>
    listDirectory(join(ring.repo.root, folder)).filter(({ isDirectory }) => !isDirectory)
      .map(({ name }) => inFolder(folder, name))
  ).filter((path) => !tracked.has(path) && language.harness?.test(path));
  return (await ignoredAmong(ring, loose))
    .map((file): Remark => ({ rule: "harness-untracked", subject: file, file }));
}
