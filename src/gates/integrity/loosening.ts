import { basename } from "pathe";
import type { Draft } from "../../findings/finding.ts";
import { overlayTree } from "../../git/objects.ts";
import { oneLine, someOf } from "../../system/text.ts";
import { baseFiles, examineTree } from "../baseline.ts";
import { examine, explain } from "../examine.ts";
import { introduced } from "../introduced.ts";
import { adoptionOf, type Job } from "../job.ts";
import type { Ring } from "../ring.ts";
import { Checkout, folderOf, isWithin } from "../site.ts";
import type { Issue } from "../tool.ts";
import type { Edit } from "./edits.ts";
import { withSections } from "./manifests.ts";
import type { Remark } from "./remarks.ts";
import { relaxations, toolSections } from "./settings.ts";
import { withTexts } from "./trees.ts";

/** What a tool found in the worktree. Its gate has run, so this is a look-up. */
export const issuesNow = (ring: Ring, job: Job): Promise<Issue[]> =>
  ring.cache.get(
    ["issues", ring.identity(job), ring.tree, job.files],
    () => examine(ring, job, ring.head, job.files),
    { live: true },
  );

/** A changed config, and its present text with the tool's settings as the base has them. */
interface Changed {
  edit: Edit;
  restored: string;
  relaxed: string[];
}

function changedConfigs({ tool, dir }: Job, edits: readonly Edit[]): Changed[] {
  const stem = tool.name === "tsc" ? "tsconfig" : tool.name.replace(/-lint$/, "");
  const isConfig = (path: string) =>
    (isWithin(folderOf(path), dir) || isWithin(dir, path)) &&
    (tool.configs?.includes(basename(path)) ||
      new RegExp(`^\\.?${stem}[\\w.-]*(ignore|\\.json|\\.xml)$`).test(basename(path)));
  return edits.filter(({ path, oldPath }) => isConfig(path) || isConfig(oldPath)).flatMap(
    (edit) => {
      const { path, before, after, status } = edit;
      const sections = toolSections(tool.name, path);
      if (sections && status !== "modified") return [];
      const restored = sections
        ? withSections(path, after.text, before.text, sections)
        : before.text;
      if (restored === after.text && status === "modified") return [];
      return { edit, restored, relaxed: relaxations(path, restored, after.text) };
    },
  );
}

/** What the base's config objects to in the new code, and the present one lets through. */
async function silenced(ring: Ring, job: Job, changed: readonly Changed[], edits: readonly Edit[]) {
  const { repo, base, tree } = ring;
  const shared = changed.filter(({ edit }) => toolSections(job.tool.name, edit.path));
  const whole = changed.filter((one) => !shared.includes(one))
    .flatMap(({ edit }) => [edit.path, edit.oldPath]);
  const texts = new Map(shared.map(({ edit, restored }) => [edit.path, restored]));
  const mixed = await withTexts(repo, await overlayTree(repo, tree, base, whole), texts);
  const strict = await examineTree(ring, job, mixed);
  if (strict.length === 0) return [];
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const names = new Map(edits.map(({ oldPath, path }) => [oldPath, path]));
  const after = (file: string) => file ? ring.head.read(file) : undefined;
  const before = (file: string) => byPath.get(file)?.before.text ?? after(file);
  const old = (await examineTree(ring, job, base, baseFiles(ring, job)))
    .map((issue) => ({ ...issue, file: names.get(issue.file) ?? issue.file }));
  const blocking = (issues: Issue[]) => issues.filter(({ warning }) => !warning);
  const fresh = introduced(blocking(strict), old, { before, after });
  return introduced(fresh, blocking(await issuesNow(ring, job)), { before: after, after });
}

function draftOf({ tool }: Job, changed: readonly Changed[], hidden: readonly Issue[]): Draft {
  const rules = someOf([...new Set(hidden.map(({ rule }) => rule))].sort());
  const rows = hidden.slice(0, 8).map(({ file, line, rule, message }) =>
    oneLine(`${file}:${line ?? 0} ${rule}: ${message}`, 200)
  );
  return {
    level: "contestable",
    rule: "config-loosened",
    file: (changed.find(({ relaxed }) => relaxed[0]) ?? changed[0])?.edit.path,
    detail: [`Under the base's config, ${tool.name} objects to the new code: ${rules}`, ...rows]
      .join("\n"),
    suggestion: "Put the config back and fix the code. " +
      "If the new rule is meant, run `dualring contest <id> --why TEXT`",
  };
}

/** Tries the new code under the base's config of each tool whose config changed. */
export async function loosenedConfigs(ring: Ring, edits: readonly Edit[]) {
  const found = { drafts: [] as Draft[], remarks: [] as Remark[], notes: [] as string[] };
  const { root } = ring.repo;
  const atBase = new Checkout(root, root, [
    ...edits.map(({ path }) => [path, undefined] as const),
    ...edits.filter(({ status }) => status !== "added")
      .map(({ oldPath, before }) => [oldPath, before.text] as const),
  ]);
  for (const job of ring.plan.tools) {
    const { tool, dir, from, files, settings } = job;
    if (tool.kind === "format" || (settings.advisory ?? tool.advisory) || tool.network) continue;
    const changed = changedConfigs(job, edits);
    // A first config silences nothing.
    if (changed.length === 0 || !adoptionOf(tool, atBase.site(dir, from), ring.config)) continue;
    const relaxed = changed.flatMap(({ edit, relaxed }) =>
      relaxed.map((subject): Remark => ({ rule: "new-suppression", subject, file: edit.path }))
    );
    // A compiler's config also says what the code is, so new code may rightly need a new one.
    const worthTrying = files.length > 0 && (tool.kind !== "types" || relaxed.length > 0);
    try {
      const hidden = worthTrying ? await silenced(ring, job, changed, edits) : [];
      if (hidden.length > 0) found.drafts.push(draftOf(job, changed, hidden));
      else found.remarks.push(...relaxed);
    } catch (error) {
      ring.signal?.throwIfAborted();
      found.remarks.push(...relaxed);
      found.notes.push(`the base's config of ${tool.name} could not be tried: ${explain(error)}`);
    }
  }
  return found;
}
