import type { FactoryConfig } from "../../config/sections/factory.ts";
import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { overlayTree } from "../../git/objects.ts";
import { userGit } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { shareTree } from "../../git/worktrees.ts";
import type { Excuses } from "../../loop/excuses.ts";
import { makeCommit } from "../branch.ts";
import { testsByCheck } from "../checks/frozen.ts";
import { worktreeOf } from "../layout.ts";
import { mergesIn } from "./history.ts";
import { inScratch } from "./preflight.ts";
import { ringSince } from "./ring.ts";

interface Work {
  run: string;
  freeze: string;
  check: string;
  base: string;
  tree: string;
  excuses: Excuses;
}

/**
 * A gate that runs a whole suite is red from the freeze on, since the tests of unbuilt issues fail,
 * and so a job's regression passes for an old fault. This gives the blockers without those tests.
 */
export async function maskedBlockers(home: Repo, work: Work, config: FactoryConfig) {
  const { run, freeze, check, base } = work;
  const before = await userGit(home.root).maybe(["rev-parse", "--verify", "--quiet", `${freeze}^`]);
  if (!before) return [];
  const tests = await testsByCheck(home, run, freeze);
  const built = new Set(
    (await mergesIn(home, base)).flatMap((one) => tests[one.check ?? ""] ?? []),
  );
  const frozen = new Set(Object.values(tests).flat());
  const unbuilt = touchedPaths(await changesBetween(home, before, freeze))
    .filter((path) => frozen.has(path) && !built.has(path));
  if (unbuilt.length === 0) return [];

  const without = async (from: string, paths: string[], parents: string[]) => {
    const tree = await overlayTree(home, from, before, paths);
    await shareTree(home, tree);
    return await makeCommit(home, tree, parents, "Without the tests of unbuilt issues");
  };
  const old = await without(base, unbuilt, []);
  const commit = await without(work.tree, unbuilt.filter((p) => !tests[check]?.includes(p)), [old]);
  const scratch = { path: worktreeOf(home, run, "_masked"), commit };
  return (await inScratch(home, scratch, config, (at) => ringSince(at, old, work.excuses)))
    .blockers;
}
