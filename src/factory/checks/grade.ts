import { basename, join } from "pathe";
import { type Repo, statePath } from "../../git/repo.ts";
import { settleTree } from "../../git/settle.ts";
import { workingTree } from "../../git/tree.ts";
import { onInterrupt } from "../../system/cleanup.ts";
import { messageOf } from "../../system/errors.ts";
import { readDerived, remove, writeDerived } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import { VERSION } from "../../system/self.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { watchStrays } from "../jobs/strays.ts";
import { CHECKS } from "../layout.ts";
import { describeFailedItem, itemEvidence, itemHeading, Log, quoted } from "./evidence.ts";
import {
  type Executor,
  type ItemResult,
  type ItemSetting,
  shellFor,
  startItem,
} from "./execute.ts";
import { type Frozen, tamperedIn } from "./frozen.ts";
import type { Check } from "./parse.ts";

export interface GradeSettings {
  executor: Executor;
  maxOutputLines: number;
  /** For one item. 0 for no limit. */
  timeoutSeconds: number;
}

export interface GradeRequest extends GradeSettings {
  /** The check's name in messages. */
  file: string;
  check: Check;
  workdir: string;
  /** With this, the result is bound to the worktree's files and kept for the merge. */
  bound?: { repo: Repo; frozen: Frozen } | undefined;
  evidenceOut?: string | undefined;
  progressOut?: string | undefined;
  /** Results on this same tree, by command and expectation. Such an item is not run twice. */
  known?: Map<string, ItemResult> | undefined;
}

export interface Grade {
  outcome: "pass" | "fail";
  check_file: string;
  freeze_sha: string | null;
  /** The tree that was graded. Null outside a run. */
  tree: string | null;
  run_items: number;
  pass: number;
  fail: number;
  /** Frozen files that differ. Any one fails the grade. */
  tampered: string[];
  /** Files that changed while the checks ran. Any one fails the grade. */
  changed_by_checks: string[];
  evidence: string | null;
  items: ItemResult[];
}

const MOST_LISTED = 200;

export const summaryOf = ({ run_items, pass, fail }: Grade): string =>
  `CHECKRUN SUMMARY: run_items=${run_items} pass=${pass} fail=${fail}`;

/** One line for each reason that a grade failed. */
export const faultsOf = (grade: Grade): string[] => [
  ...grade.tampered.map((path) => `${oneLine(path)} differs from the freeze`),
  ...grade.changed_by_checks.length > 0
    ? [`changed while the checks ran: ${someOf(grade.changed_by_checks)}`]
    : [],
  ...grade.items.filter((item) => !item.passed)
    .map((item) => describeFailedItem(grade.check_file, item)),
];

const recordFile = (path: string) => join("grades", `${safeName(path)}.json`);

/** The last finished grade of a check in this worktree. */
export const recordedGrade = (worktree: Repo, path: string): Grade | undefined =>
  readDerived<Grade>(join(worktree.state, recordFile(path)));

async function runItems(request: GradeRequest, shell: string[], evidence: Log, progress: Log) {
  const { check, workdir, maxOutputLines, timeoutSeconds, known } = request;
  const strays = watchStrays(workdir);
  const setting: ItemSetting = {
    shell,
    cwd: workdir,
    env: strays.env,
    maxLines: maxOutputLines,
    timeoutSeconds,
  };
  const results: ItemResult[] = [];
  const event = (text: string) => progress.add(`${text} at=${new Date().toISOString()}`);
  let soFar = (): string[] => [];
  const abandon = (why: string) => {
    evidence.add(...quoted(soFar()), "", `CHECKRUN: ERROR ${why}`);
    event(`RUNNER_ERROR ${why}`);
  };
  const withdraw = onInterrupt(() => abandon("interrupted"));
  try {
    for (const item of check.items) {
      const place = `item=${results.length + 1}/${check.items.length} line=${item.line}`;
      const key = JSON.stringify([item.command, item.exit, item.matches]);
      evidence.add(...itemHeading(item));
      event(`RUN_START ${place} command=${JSON.stringify(oneLine(item.command))}`);
      let result = known?.get(key);
      if (!result) {
        const started = startItem(item, setting);
        soFar = started.soFar;
        result = await started.result;
      }
      results.push({ ...result, ...item });
      evidence.add(...itemEvidence(result));
      event(`RUN_END ${place} exit=${result.code} verdict=${result.passed ? "PASS" : "FAIL"}`);
    }
  } catch (error) {
    abandon(oneLine(messageOf(error)));
    throw error;
  } finally {
    withdraw();
    await strays.end();
  }
  // Only now, since a check may repeat a command after another item has changed its result.
  for (const one of results) known?.set(JSON.stringify([one.command, one.exit, one.matches]), one);
  return results;
}

/** Runs every item of a check, in order, and writes the evidence as it goes. */
export async function grade(request: GradeRequest): Promise<Grade> {
  const { file, check, bound } = request;
  const shell = shellFor(request.executor);
  const before = bound && await workingTree(bound.repo);
  const { touched = [], tampered = [] } = bound && before
    ? await tamperedIn(bound.repo, before.tree, check, bound.frozen)
    : {};
  if (bound) remove(join(bound.repo.state, recordFile(file)));

  const [evidence, progress] = [new Log(request.evidenceOut), new Log(request.progressOut)];
  try {
    evidence.add(
      `# Checkrun: ${oneLine(basename(file, ".md"))}`,
      `generated: ${new Date().toISOString()}  runner: dualring ${VERSION}`,
      `check_file: ${oneLine(file)}  freeze_sha: ${bound?.frozen.freeze ?? "none"}`,
      ...check.executor ? [`Executor: ${oneLine(check.executor)}`] : [],
      `executor_config: ${request.executor}`,
      `executor_resolved: ${shell[0]}`,
    );
    const items = await runItems(request, shell, evidence, progress);
    const changed = bound && before ? (await settleTree(bound.repo, before.tree)).changed : [];
    const fail = items.filter((item) => !item.passed).length;
    const result: Grade = {
      outcome: fail + tampered.length + changed.length > 0 ? "fail" : "pass",
      check_file: file,
      freeze_sha: bound?.frozen.freeze ?? null,
      tree: before?.tree ?? null,
      run_items: items.length,
      pass: items.length - fail,
      fail,
      tampered,
      changed_by_checks: changed,
      evidence: request.evidenceOut ?? null,
      items,
    };
    evidence.add("", summaryOf(result));
    if (!bound || !before) return result;
    const checksTouched = touched.some((path) => path.startsWith(`${CHECKS}/`));
    evidence.add(
      `integrity: check_file_matches_freeze=${!tampered.includes(file)} head=${before.head}` +
        ` tree=${before.tree}`,
      ...faultsOf({ ...result, items: [] }).map((fault) => `integrity: FAIL ${fault}`),
      `changed_files: ${touched.length} listed below; docs_checks_touched=${checksTouched}`,
      ...quoted(touched.slice(0, MOST_LISTED).map((path) => oneLine(path))),
    );
    writeDerived(statePath(bound.repo, recordFile(file)), { version: 1, ...result });
    return result;
  } finally {
    evidence.close();
    progress.close();
  }
}
