import { basename } from "pathe";
import { type Draft, gateResult, judged, toFindings } from "../findings/finding.ts";
import type { GateResult } from "../findings/schema.ts";
import { type Change, touchedPaths } from "../git/diff.ts";
import { overlayTree } from "../git/objects.ts";
import { CONFIG_FILE } from "../git/repo.ts";
import { couldNotRun } from "../system/errors.ts";
import { keyOf } from "../system/hash.ts";
import { mapFew } from "../system/slots.ts";
import { clip, oneLine, someOf } from "../system/text.ts";
import type { Bench } from "./bench.ts";
import { examineText, explain } from "./examine.ts";
import { generatedAmong } from "./exempt.ts";
import { judgeFormatting } from "./formatting.ts";
import { introduced, onChangedLines, type Texts } from "./introduced.ts";
import type { Job } from "./job.ts";
import { isWithin } from "./site.ts";
import type { Issue } from "./tool.ts";

/** Up to this many files of the base go through stdin. More are quicker in a checkout. */
const THROUGH_STDIN = 6;
const MOST_ADVISORIES = 50;

/** Runs a tool on any tree, in a scratch checkout. Files that the tree lacks are left out. */
export function examineTree(
  bench: Bench,
  job: Job,
  tree: string,
  files: readonly string[] = job.files,
): Promise<Issue[]> {
  return bench.cache.get(bench.issuesKey(job, tree, files), async () => {
    const checkout = await bench.checkout(tree);
    return await bench.examine(job, checkout, files.filter((f) => checkout.read(f) !== undefined));
    // Advisories come out daily, so an old audit would make an old dependency look new.
  }, { usable: () => !job.tool.network });
}

/** The base's names of the changed files that a job covers, deleted ones too. */
export const baseFiles = (bench: Bench, { tool, dir }: Job): string[] =>
  bench.changes.filter(({ status }) => status !== "added").map(({ oldPath }) => oldPath)
    .filter((path) => isWithin(dir, path) && tool.files.test(path));

/**
 * The issues of the base's code. They are measured by the present config, so that a first or a
 * stricter one does not turn old code into new faults. A compiler's config and a custom gate's
 * script are part of the code, unless they are new.
 */
async function oldIssues(bench: Bench, job: Job, tree: string | undefined): Promise<Issue[]> {
  const { tool } = job;
  const files = baseFiles(bench, job);
  if (tool.scope === "file" && files.length === 0) return [];
  if (tool.stdin && (!tree || (files.length <= THROUGH_STDIN && !tool.crossFile))) {
    const found = await mapFew(files, async (file) => {
      const text = await bench.baseText(file) ?? "";
      return await bench.cache.get(
        ["text", bench.identity(job), bench.configSignatures(job), file, keyOf(text)],
        () => examineText(bench, job, bench.head, file, text),
      );
    });
    return found.flat();
  }
  const isNewGate = bench.changes.some(({ path }) => path === CONFIG_FILE);
  const measuresOld = ({ status }: Change) =>
    tool.kind === "custom"
      ? status === "added" && isNewGate
      : status === "added" || tool.kind !== "types";
  const rules = touchedPaths(
    bench.changes.filter((change) =>
      tool.configs?.includes(basename(change.path)) && measuresOld(change)
    ),
  );
  const old = tree ? await overlayTree(bench.repo, bench.base, tree, rules) : bench.base;
  return await examineTree(bench, job, old, files);
}

async function textsFor(bench: Bench, issues: readonly Issue[]): Promise<Texts> {
  const wanted = new Set(issues.map(({ file }) => file));
  const before = new Map(
    await mapFew(
      bench.changes.filter(({ path }) => wanted.has(path)),
      async ({ status, path, oldPath }) =>
        [path, status === "added" ? undefined : await bench.baseText(oldPath)] as const,
    ),
  );
  const after = (file: string) => file ? bench.head.read(file) : undefined;
  return { after, before: (file) => before.has(file) ? before.get(file) : after(file) };
}

function draftOf(job: Job, issue: Issue, old: boolean): Draft {
  const advisory = issue.warning || (job.settings.advisory ?? job.tool.advisory);
  return {
    level: advisory ? "warning" : old ? "question" : issue.contestable ? "contestable" : "blocker",
    rule: issue.rule,
    file: issue.file,
    line: issue.line,
    detail: clip(old ? `Already so at the base: ${issue.message}` : issue.message, 2000),
    suggestion: issue.suggestion,
  };
}

const haltOf = ({ tool }: Job, { file, line, message }: Issue) =>
  `${tool.name} stops at ${[file || "its config", line].filter(Boolean).join(":")} (${
    oneLine(message)
  })`;

async function newIssues(bench: Bench, job: Job, issues: Issue[], tree: string | undefined) {
  if (job.tool.comparesBase) return { added: issues, coverage: [] };
  const names = new Map(bench.changes.map(({ oldPath, path }) => [oldPath, path]));
  try {
    const old = (await oldIssues(bench, job, tree))
      .map((issue) => ({ ...issue, file: names.get(issue.file) ?? issue.file }));
    // A change that lets the tool get further uncovers faults that it did not make.
    const halt = old.find(({ halts }) => halts);
    if (halt && !issues.some(({ halts }) => halts)) throw couldNotRun(haltOf(job, halt));
    const texts = await textsFor(bench, old.length > 0 ? [...issues, ...old] : []);
    return { added: introduced(issues, old, texts), coverage: [] };
  } catch (error) {
    bench.signal?.throwIfAborted();
    return {
      added: onChangedLines(issues, await textsFor(bench, issues)),
      coverage: [`only changed lines were judged, as the base could not run: ${explain(error)}`],
    };
  }
}

/**
 * A gate's result from what its tool found in the worktree: only what the change introduced
 * counts. `tree` is the worktree's id, and is absent after an edit.
 */
export async function judgeIssues(
  bench: Bench,
  job: Job,
  found: readonly Issue[],
  tree?: string,
): Promise<GateResult> {
  const notes = job.tool.note ? [job.tool.note] : [];
  const omitted = job.files.filter((file) => job.tool.omits?.(file, bench.head.site(job.dir)));
  if (omitted.length > 0) {
    notes.push(
      `not examined unless imported: ${
        someOf(omitted)
      }. Fix: list what to check in the config of ${job.tool.name}`,
    );
  }
  let issues = [...found];
  if (issues.length > 0 && (job.tool.kind === "lint" || job.tool.kind === "format")) {
    const files = [...new Set(issues.map(({ file }) => file).filter(Boolean))];
    const generated = new Set(await generatedAmong(bench, files));
    if (generated.size > 0) notes.push(`generated, so not gated: ${someOf([...generated])}`);
    issues = issues.filter(({ file }) => !generated.has(file));
  }
  if (issues.length === 0) return gateResult(job.gate, [], notes);
  if (job.tool.kind === "format") {
    const { drafts, coverage } = await judgeFormatting(bench, job, issues, tree === undefined);
    return gateResult(job.gate, drafts, [...notes, ...coverage]);
  }
  const { added, coverage } = await newIssues(bench, job, issues, tree);
  const isNew = new Set(added);
  const itemised = added.some(({ summary }) => !summary);
  const drafts = issues.filter((issue) => !(issue.summary && itemised))
    .filter((issue) => isNew.has(issue) || (issue.coarse && tree))
    .map((issue) => draftOf(job, issue, !isNew.has(issue)));
  let warnings = 0;
  const kept = drafts.filter(({ level }) => level !== "warning" || ++warnings <= MOST_ADVISORIES);
  if (warnings > MOST_ADVISORIES) {
    notes.push(`${warnings - MOST_ADVISORIES} more warnings not shown`);
  }
  const halt = issues.find(({ halts }) => halts);
  if (halt && !added.some(({ halts }) => halts) && !(job.settings.advisory ?? job.tool.advisory)) {
    const why = `${haltOf(job, halt)}, as it did before the change, and checks nothing else. ` +
      `Fix: repair that, or exclude it in the config of ${job.tool.name}`;
    return judged(job.gate, toFindings(kept), [why, ...notes], false);
  }
  return gateResult(job.gate, kept, [...notes, ...coverage]);
}
