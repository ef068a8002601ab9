import type { FactoryConfig } from "../../config/sections/factory.ts";
import { userGit } from "../../git/git.ts";
import { listTree, readFromTree } from "../../git/objects.ts";
import type { Repo } from "../../git/repo.ts";
import { workingTree } from "../../git/tree.ts";
import { branchHead, shareTree } from "../../git/worktrees.ts";
import { changesBetween } from "../../git/diff.ts";
import { badInput, refused } from "../../system/errors.ts";
import { pathMatcher } from "../../system/globs.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { commitOn, type Contents, makeCommit, treeWith } from "../branch.ts";
import { checkPath, factoryBranch, worktreeOf } from "../layout.ts";
import { inScratch } from "../merge/preflight.ts";
import { dependenciesOf } from "./dependencies.ts";
import type { ItemResult } from "./execute.ts";
import { freezeOf, freezeRecordPath, runOfCheck } from "./frozen.ts";
import { grade } from "./grade.ts";
import { type Check, parseCheck } from "./parse.ts";

export interface DraftCheck {
  slug: string;
  /** Where the draft is, for messages. */
  file: string;
  text: string;
}

export interface FreezeRequest {
  run: string;
  drafts: readonly DraftCheck[];
  /** More files for the freeze commit, such as the spec and draft tests. */
  files: Contents;
  /** What the run's issues may create. A command that lacks one of these is only early. */
  planned: readonly string[];
  /** The freeze that the run has on record, which may be older than the branch's latest. */
  since?: string | undefined;
  /** Also take the working copy's uncommitted tests that the checks run. */
  fromCheckout?: boolean;
  /** Why to freeze although a check cannot run or cannot fail. */
  accept?: string | undefined;
  dryRun?: boolean | undefined;
}

export interface Trial {
  file: string;
  line: number;
  command: string;
  state: "fails" | "already-passes" | "cannot-run";
  detail: string;
}

export interface Freeze {
  /** Null after a dry run, or with problems that nobody accepted. */
  freeze_sha: string | null;
  trials: Trial[];
  problems: string[];
  /** The tests that are frozen with each check. */
  tests: Record<string, string[]>;
}

/** A draft may hang, and then nothing is known about it. */
const TRIAL_SECONDS = 600;
const SHELL_FAULT = /^\S*sh: .*(syntax error|unexpected EOF|(command|\d: \S+:) not found$)/im;
const MISSING_FILE = /no such file|cannot open|can't open|cannot find module|not found/i;
/** The file that a step executes, itself or through an interpreter or a test runner. */
const EXECUTED =
  /(?:^|[;&|(])\s*(?:(?:(?:ba)?sh|python3?|pytest|node|ruby|deno (?:run|test))\s+(?:-\S+\s+)*)?(?:\.\/)?([\w-]*[./][\w./-]+)/g;

function stateOf(item: ItemResult, isPlanned: (path: string) => boolean): Trial["state"] {
  if (item.timed_out || SHELL_FAULT.test(item.output.join("\n"))) return "cannot-run";
  if (item.passed) return "already-passes";
  const complaints = item.output.filter((line) => MISSING_FILE.test(line)).join("\n");
  const missing = Array.from(item.command.matchAll(EXECUTED), ([, path = ""]) => path)
    .filter((path) => complaints.includes(path));
  if (missing.length > 0) return missing.every(isPlanned) ? "fails" : "cannot-run";
  return item.code === 126 || item.code === 127 ? "cannot-run" : "fails";
}

/** The working copy's uncommitted files, as entries that a commit can take. */
async function uncommitted(home: Repo, wanted: (paths: string[]) => string[]): Promise<Contents> {
  const { tree, head } = await workingTree(home);
  const changed = (await changesBetween(home, head ?? tree, tree))
    .filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const entries = changed.length > 0 ? await listTree(home, tree) : [];
  const taken = new Set(wanted(entries.map(({ path }) => path))).intersection(new Set(changed));
  if (taken.size > 0) await shareTree(home, tree);
  return Object.fromEntries(entries.filter(({ path }) => taken.has(path)).map((e) => [e.path, e]));
}

/** Tries each draft on the factory branch as it is, then commits the drafts and their tests. */
export async function freeze(home: Repo, request: FreezeRequest, config: FactoryConfig) {
  const { run } = request;
  const branch = factoryBranch(run);
  const git = userGit(home.root);
  const existing = await branchHead(home, branch);
  const head = existing ?? await git.maybe(["rev-parse", "--verify", "--quiet", "HEAD"]);
  if (!head) throw badInput("A freeze needs a git repository with a commit", "git commit");
  const previous = await freezeOf(home, run);
  const since = request.since ?? previous;
  const altered = (since ? await changesBetween(home, since, head, { renames: false }) : [])
    .filter(({ status, path }) => status !== "added" && runOfCheck(path) === run)
    .find(({ path }) => path !== freezeRecordPath(run));
  if (altered) {
    const fix = `on ${branch}: git checkout ${since} -- ${altered.path}`;
    throw refused(
      `${altered.path} has changed since its freeze, and a new one would hide that`,
      fix,
    );
  }
  const drafts: (DraftCheck & { path: string; check: Check })[] = [];
  for (const { slug, file, text } of request.drafts) {
    const draft = { slug, file, text, path: checkPath(run, slug), check: parseCheck(text, file) };
    const was = previous && await readFromTree(home, previous, draft.path);
    if (was === undefined) drafts.push(draft);
    else if (was.replaceAll("\r", "") !== text.replaceAll("\r", "")) {
      throw refused(
        `${draft.path} is frozen, and ${file} differs`,
        "give the new check a new name",
      );
    }
  }
  const result: Freeze = { freeze_sha: previous ?? null, trials: [], problems: [], tests: {} };
  if (drafts.length === 0) return result;

  const dependencies = (paths: string[]) => drafts.map(({ check }) => dependenciesOf(check, paths));
  const files: Contents = {
    // Later, the working copy is behind the factory branch, and its files would undo merged work.
    ...previous || !request.fromCheckout
      ? {}
      : await uncommitted(home, (paths) => dependencies(paths).flat()),
    ...request.files,
    ...Object.fromEntries(drafts.map(({ path, text }) => [path, text])),
  };
  const tree = await treeWith(home, head, files);
  const found = dependencies((await listTree(home, tree)).map(({ path }) => path));
  result.tests = Object.fromEntries(drafts.map(({ path }, at) => [path, found[at] ?? []]));

  const commit = await makeCommit(home, tree, [head], "Trial of draft checks");
  const isPlanned = pathMatcher(request.planned);
  const timeoutSeconds = config.timeoutSeconds || TRIAL_SECONDS;
  await inScratch(home, { path: worktreeOf(home, run, "_trial"), commit }, config, async (at) => {
    const known = new Map<string, ItemResult>();
    for (const { file, check } of drafts) {
      const graded = await grade({
        ...config,
        timeoutSeconds,
        file,
        check,
        workdir: at.root,
        known,
      });
      const trials = graded.items.map((item): Trial => ({
        file,
        line: item.line,
        command: item.command,
        state: stateOf(item, isPlanned),
        detail: item.timed_out ? "timed out" : oneLine(item.output.at(-1) ?? `exit ${item.code}`),
      }));
      result.trials.push(...trials);
      for (const { line, detail } of trials.filter(({ state }) => state === "cannot-run")) {
        result.problems.push(`${file}:${line} cannot run: ${detail}`);
      }
      if (trials.every(({ state }) => state === "already-passes")) {
        result.problems.push(`${file} already passes, so it cannot tell done from not done`);
      }
    }
  });
  if (request.dryRun || (result.problems.length > 0 && !request.accept)) {
    return { ...result, freeze_sha: null };
  }

  if (!existing) await git(["branch", "--no-track", branch, head]);
  const accepted = result.problems.length > 0 ? `\n\nAccepted: ${request.accept}` : "";
  const sha = await commitOn(home, branch, `Freeze the checks of ${run}${accepted}`, async (at) => {
    const recorded = JSON.parse(await readFromTree(home, at, freezeRecordPath(run)) ?? "{}");
    const record = { version: 1, tests: { ...recorded.tests, ...result.tests } };
    return { ...files, [freezeRecordPath(run)]: `${JSON.stringify(record, null, 2)}\n` };
  });
  return { ...result, freeze_sha: sha };
}

export function describeFreeze({ freeze_sha, trials, problems, tests }: Freeze): string[] {
  const counts = `checks=${Object.keys(tests).length} items=${trials.length} ` +
    `tests=${new Set(Object.values(tests).flat()).size}`;
  const verdict = freeze_sha ? `OK ${freeze_sha}` : problems.length > 0 ? "REFUSED" : "READY";
  return [
    ...trials.filter(({ state }) => state === "already-passes")
      .map(({ file, line, command }) =>
        `FREEZE: ALREADY_PASSES ${file}:${line} ${oneLine(command)}`
      ),
    ...Object.values(tests).flat().length > 0
      ? [`FREEZE: TESTS ${someOf([...new Set(Object.values(tests).flat())], 30)}`]
      : [],
    ...problems.map((problem) => `FREEZE: PROBLEM ${problem}`),
    `FREEZE: ${verdict} ${counts}`,
  ];
}
