import { belonging } from "../../git/belonging.ts";
import { changesBetween, touchedPaths } from "../../git/diff.ts";
import { userGit } from "../../git/git.ts";
import { listTree, readFromTree } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { branchHead } from "../../git/worktrees.ts";
import { badInput } from "../../system/errors.ts";
import { CHECKS, checksFolder, factoryBranch } from "../layout.ts";
import { type Check, parseCheck } from "./parse.ts";

/** Lists each frozen check with the tests that were frozen for it. */
export const freezeRecordPath = (run: string): string => `${checksFolder(run)}/freeze.json`;

export const runOfCheck = (path: string): string | undefined =>
  new RegExp(`^${CHECKS}/([^/]+)/[^/]+$`).exec(path)?.[1];

/** The latest freeze of a run: the last commit of its record, or else of its checks. */
export async function freezeOf(repo: Repo, run: string): Promise<string | undefined> {
  const head = repo.git && await branchHead(repo, factoryBranch(run));
  for (const path of head ? [freezeRecordPath(run), checksFolder(run)] : []) {
    const commit = await userGit(repo.root)(["rev-list", "-1", `${head}`, "--", path]);
    if (commit) return commit;
  }
}

export async function frozenCheck(repo: Repo, freeze: string, path: string): Promise<Check> {
  const text = await readFromTree(repo, freeze, path);
  if (text !== undefined) return parseCheck(text, path);
  throw badInput(`${path} is not in the freeze ${freeze}`, "dualring factory freeze");
}

/** The tests that a check runs, among the files that a job began with. */
export async function frozenTests(repo: Repo, check: Check, base: string): Promise<string[]> {
  const { dependenciesOf } = await import("./dependencies.ts");
  return dependenciesOf(check, (await listTree(repo, base)).map((entry) => entry.path));
}

export async function testsByCheck(repo: Repo, run: string, freeze: string) {
  const record: { tests?: Record<string, string[]> } = JSON.parse(
    await readFromTree(repo, freeze, freezeRecordPath(run)) ?? "{}",
  );
  return record.tests ?? {};
}

/** The tests that a freeze pins for any of a run's checks, so that no job weakens another's. */
export async function testsOfRun(
  repo: Repo,
  run: string,
  freeze: string,
  retired: readonly string[] = [],
): Promise<string[]> {
  return Object.entries(await testsByCheck(repo, run, freeze)).flatMap(([check, tests]) =>
    retired.includes(check) ? [] : tests
  );
}

export interface Frozen {
  /** Root-relative. */
  path: string;
  freeze: string;
  /** Where the work under judgement began. What earlier merges changed is not held against it. */
  base: string;
  /** The MAY TOUCH. Only a test's exact name there lifts its freeze. */
  declared: readonly string[];
}

/** The frozen files that a tree has changed: checks, and the undeclared tests that this one runs. */
export async function tamperedIn(repo: Repo, tree: string, check: Check, frozen: Frozen) {
  const { path, freeze, base, declared } = frozen;
  const changes = await changesBetween(repo, base, tree);
  const touched = touchedPaths(changes);
  const tests = new Set(await frozenTests(repo, check, base));
  const { sacred } = belonging(changes, { declared, sacred: touched.filter((p) => tests.has(p)) });
  const [then, now] = await Promise.all([freeze, tree].map((at) => listTree(repo, at, [path])));
  const checks = touched.filter((file) => file.startsWith(`${CHECKS}/`));
  const own = then?.[0]?.id === now?.[0]?.id ? [] : [path];
  return { touched, tampered: [...new Set([...own, ...checks, ...sacred])] };
}
