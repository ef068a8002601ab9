import { basename, join, relative } from "pathe";
import type { Draft } from "../findings/finding.ts";
import { listTree } from "../git/objects.ts";
import { inRepo, statePath } from "../git/repo.ts";
import { exists, writeAtomic } from "../system/files.ts";
import { keyOf } from "../system/hash.ts";
import { mapFew } from "../system/slots.ts";
import { pathArgument, shellCommand, shellWord } from "../system/text.ts";
import type { Bench } from "./bench.ts";
import { programOf } from "./call.ts";
import { examine, formatText } from "./examine.ts";
import type { Job } from "./job.ts";
import type { Issue } from "./tool.ts";

/** How many files of the base show whether a project uses a formatter that it has no config for. */
const SAMPLE = 200;

/** Whether the formatter leaves a file of the base as it is; `undefined` if there is none. */
async function wasFormatted(bench: Bench, job: Job, path: string): Promise<boolean | undefined> {
  const stored = await bench.baseText(path);
  if (stored === undefined) return undefined;
  // git may store a file with other line ends than it checks out.
  const crlf = bench.head.read(path)?.includes("\r\n") && !stored.includes("\r");
  const texts = crlf ? [stored, stored.replaceAll("\n", "\r\n")] : [stored];
  return await bench.cache.get(
    ["formatted", bench.identity(job), bench.configSignatures(job), path, keyOf(texts)],
    async () =>
      (await mapFew(texts, (text) => formatText(bench, job, bench.head, path, text)))
        .some((made, at) => made === texts[at]?.replace(/^\ufeff/, "")),
  );
}

function leavesBaseUnchanged(bench: Bench, job: Job): Promise<boolean> {
  return bench.cache.get(["adopted", bench.identity(job), bench.base], async () => {
    const files = (await listTree(bench.repo, bench.base, job.dir ? [job.dir] : []))
      .filter(({ mode }) => mode.startsWith("100")).map(({ path }) => path)
      .filter((path) => job.tool.files.test(path) && job.language.sources.test(path));
    const step = Math.ceil(files.length / SAMPLE);
    const sample = files.filter((path, at) => at % step === 0 && bench.head.read(path)?.trim());
    for (const { file } of await examine(bench, job, bench.head, sample)) {
      if (await wasFormatted(bench, job, file) === false) return false;
    }
    return sample.length > 0;
  });
}

/** The command that formats a file, to be run at the root. */
function fixCommand(bench: Bench, job: Job, file: string): string {
  const site = bench.head.site(job.dir, job.from);
  const [program = job.tool.name, ...rest] = programOf(job, site) ?? [];
  const own = inRepo(bench.repo, program) !== undefined;
  const name = own ? relative(site.cwd, program).replace(/^[^/]+$/, "./$&") : basename(program);
  const path = pathArgument(relative(site.cwd, join(site.root, file)));
  const command = shellCommand([name, ...rest, ...job.tool.fix?.(path, site) ?? [path]]);
  return job.dir ? `(cd ${shellWord(pathArgument(job.dir))} && ${command})` : command;
}

/** Whether this is the first time that a file's note is asked for. */
function firstTime(bench: Bench, file: string): boolean {
  const mark = statePath(bench.repo, "cache", "noted", keyOf(file));
  if (exists(mark)) return false;
  writeAtomic(mark, "");
  return true;
}

/** A file that lost its formatting blocks. One that never had it gets a note, with `once` just one. */
export async function judgeFormatting(
  bench: Bench,
  job: Job,
  issues: readonly Issue[],
  once: boolean,
): Promise<{ drafts: Draft[]; coverage: string[] }> {
  const { name } = job.tool;
  if (job.adoption.tentative && !await leavesBaseUnchanged(bench, job)) {
    const why = `${name} is not adopted: it has no config here, and would change the base`;
    return { drafts: [], coverage: [why] };
  }
  const origins = new Map(bench.changes.map((change) => [change.path, change.oldPath]));
  const firsts = new Map(issues.toReversed().map((issue) => [issue.file, issue]));
  const drafts = await mapFew(firsts.values(), async (issue): Promise<Draft[]> => {
    const { file, line, rule, message } = issue;
    const was = await wasFormatted(bench, job, origins.get(file) ?? file);
    // That the base's code is formatted says nothing about its pages and data.
    if (!was && job.adoption.tentative && !job.language.sources.test(file)) return [];
    if (was !== false) {
      const level = job.settings.advisory ? "warning" : "blocker";
      const suggestion = rule === "format" ? fixCommand(bench, job, file) : issue.suggestion;
      return [{ level, rule, file, line, detail: message, suggestion }];
    }
    if (once && !firstTime(bench, file)) return [];
    return [{
      level: "warning",
      rule: "never-formatted",
      file,
      detail: `${name} would reformat this file, as it would have before the change`,
      suggestion: `leave it, or make a format-only commit with: dualring stratify ${
        shellWord(pathArgument(file))
      }`,
    }];
  });
  return { drafts: drafts.flat().reverse(), coverage: [] };
}
