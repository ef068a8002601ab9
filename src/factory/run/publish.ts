import { join } from "pathe";
import { userGit } from "../../git/git.ts";
import { badInput } from "../../system/errors.ts";
import { listDirectory } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { plural } from "../../system/text.ts";
import { type Contents, push } from "../branch.ts";
import { type Freeze, freeze } from "../checks/freeze.ts";
import { checkPath } from "../layout.ts";
import { inert, runMarker } from "../trackers/tracker.ts";
import { type Draft, readDrafts } from "./drafts.ts";
import { FREEZE_LINE, ground, sliceMarker, slugOf, takeListings } from "./ground.ts";
import { flush, ruling, WHOLE_RUN } from "./mirror.ts";
import type { Run } from "./run.ts";
import { commitSpec } from "./spec.ts";
import type { RunEvent } from "./state.ts";
import { runStatePath } from "./store.ts";

export const FAST_LANE = { issues: 3, lines: 400 };

export const CEILING =
  `the fast lane takes ${FAST_LANE.issues} issues and about ${FAST_LANE.lines} changed lines`;

export const overCeiling = (what: string): string =>
  `${CEILING}, and this run ${what}; use the full lane`;

/** Keeps a freeze and a reading of the tracker apart, so that neither sees half of the other. */
export const withPublishing = <T>(run: Run, step: () => Promise<T>): Promise<T> =>
  withLock(runStatePath(run.home, run.name, "publish.lock"), step);

/** The files below a draft `tests` folder, by the path that each is to have in the project. */
async function draftTests(run: Run, folder: string, below = ""): Promise<Contents> {
  const files: Contents = {};
  for (const { name, isFile, isDirectory } of listDirectory(join(folder, below))) {
    const path = join(below, name);
    if (isDirectory) Object.assign(files, await draftTests(run, folder, path));
    if (!isFile) continue;
    if (/^(docs\/(checks|issues)\/|dualring\.jsonc$)|(^|\/)\.git(\/|$)/i.test(path)) {
      throw badInput(`${join(folder, path)} is no test`, "delete it");
    }
    const id = await userGit(run.home.root)(["hash-object", "-w", "--", join(folder, path)]);
    const executable = (Deno.statSync(join(folder, path)).mode ?? 0) & 0o100;
    files[path] = { mode: executable ? "100755" : "100644", id };
  }
  return files;
}

const bodyOf = (run: Run, { slug, body, check }: Draft): string =>
  [
    inert(body.replace(/<!--\s*architect-(run|slice):[^>]*>/g, "")),
    ...check ? [`Check: ${checkPath(run.name, slug)}`] : [],
    `${sliceMarker(slug)}\n${runMarker(run.name)}`,
  ].join("\n\n");

/** Files issues, blockers first. One that an interrupted call filed already is found again. */
export async function fileIssues(run: Run, drafts: readonly Draft[]): Promise<void> {
  const author = await run.tracker.preflight();
  const authors = [...new Set([...run.state.authors, author])];
  const { tracking, children } = await run.tracker.read(run.intake.tracking);
  const own = children.filter((issue) => authors.includes(issue.author));
  const numbers = new Map(own.map((issue) => [slugOf(issue), issue.number]));
  const { freeze } = run.state;
  const body = tracking.body.replace(FREEZE_LINE, "").trimEnd()
    .replace(/\s*(<!-- architect-run.*)?$/, `\n\nFreeze: ${freeze}\n\n${runMarker(run.name)}`);
  const update: RunEvent = { type: "post", update: { issue: tracking.number, body } };
  run.record({ type: "run", set: { authors } }, ...freeze ? [update] : []);
  for (const draft of drafts.filter(({ slug }) => !numbers.has(slug))) {
    const number = await run.tracker.create({
      slug: draft.slug,
      title: draft.title ?? draft.slug,
      body: bodyOf(run, draft),
      parent: tracking.number,
      blockedBy: draft.blockedBy.flatMap((slug) => numbers.get(slug) ?? []),
    });
    numbers.set(draft.slug, number);
  }
  await flush(run);
  if (run.pushTo) await push(run.home, run.pushTo, `refs/heads/${run.branch}`);
  takeListings(run, await ground(run));
}

export interface PublishOptions {
  accept?: string | undefined;
  dryRun?: boolean | undefined;
}

/** Freezes the checks of the drafts that are not filed yet, and files their issues. */
export function publish(run: Run, options: PublishOptions = {}): Promise<Freeze> {
  return withPublishing(run, async () => {
    const { issues, stages, ceilingLifted } = run.state;
    const filed = issues.map(({ slug }) => slug);
    const drafts = readDrafts(run.home.root, run.name, filed, !run.fast);
    const nothing = { freeze_sha: run.state.freeze ?? null, trials: [], problems: [], tests: {} };
    if (drafts.length === 0 && issues.some(({ phase }) => phase !== "dropped")) return nothing;
    if (drafts.length === 0) {
      const format = "each as <name>.md with a title and a line such as MAY TOUCH: `src/a.ts`";
      throw badInput(
        `${run.file("issues")} holds no new draft issues`,
        `write them there, ${format}`,
      );
    }
    const count = drafts.length +
      issues.filter((one) => !one.fix && one.phase !== "dropped").length;
    if (run.fast && count > FAST_LANE.issues && !ceilingLifted) {
      const problem = overCeiling(`has ${count} issues`);
      if (!options.dryRun) run.record({ type: "run", set: { hardStop: problem } });
      return { ...nothing, problems: [problem] };
    }

    const head = options.dryRun ? null : await commitSpec(run);
    // Each wave's draft tests go in once. Later they would undo what builders did to them.
    const first = filed.length === 0 ? "tests" : undefined;
    const fixes = stages["final-review"].state === "done" && !issues.some(({ fix }) => fix);
    const tests = first ?? (fixes ? "review/tests" : undefined);
    const result = run.fast ? { ...nothing, freeze_sha: head } : await freeze(run.home, {
      ...options,
      run: run.name,
      since: run.state.freeze,
      drafts: drafts.flatMap(({ check }) => check ?? []),
      files: tests ? await draftTests(run, run.file(tests)) : {},
      planned: [...drafts, ...issues].flatMap(({ mayTouch }) => mayTouch),
    }, run.config);
    if (!result.freeze_sha || options.dryRun) return result;

    const accepted = result.problems.map((problem) =>
      `RULING: froze although ${problem} - ${options.accept}`
    );
    run.record(
      { type: "run", set: { freeze: run.fast ? null : result.freeze_sha } },
      ...accepted.flatMap((text) => ruling(WHOLE_RUN, run.intake.tracking, text)),
    );
    await fileIssues(run, drafts);
    run.say(
      `filed ${plural(drafts.length, "issue")}${
        run.fast ? "" : ` at the freeze ${result.freeze_sha.slice(0, 7)}`
      }`,
    );
    return result;
  });
}
