import { basename, join } from "pathe";
import { findCycle } from "../../plan/frontier.ts";
import { badInput } from "../../system/errors.ts";
import { listDirectory, readText } from "../../system/files.ts";
import type { DraftCheck } from "../checks/freeze.ts";
import { parseCheck } from "../checks/parse.ts";
import { checkedSlug, checksFolder, runFolder } from "../layout.ts";
import { type Brief, parseBrief } from "./brief.ts";

export interface Draft extends Brief {
  slug: string;
  /** Absent in the fast lane. */
  check: DraftCheck | undefined;
}

/** The root-relative Markdown files of a folder, by name. */
export const markdownIn = (root: string, folder: string): string[] =>
  listDirectory(join(root, folder)).filter(({ name, isDirectory }) =>
    !isDirectory && /^[^.].*\.md$/i.test(name)
  )
    .map(({ name }) => `${folder}/${name}`).sort();

const nameOf = (file: string) => basename(file).slice(0, -".md".length);

export const draftCheckAt = (root: string, file: string): DraftCheck => ({
  slug: checkedSlug(nameOf(file), "an issue"),
  file,
  text: readText(join(root, file)) ?? "",
});

/** The first wave's drafts, and those of the final review. */
const draftFolders = (run: string) => [runFolder(run), `${runFolder(run)}/review`];

export const draftFiles = (root: string, run: string): string[] =>
  draftFolders(run).flatMap((folder) => markdownIn(root, `${folder}/issues`));

export const unfiled = (root: string, run: string, filed: readonly string[]): string[] =>
  draftFiles(root, run).filter((file) => !filed.includes(nameOf(file)));

function blockersFirst(drafts: readonly Draft[]): Draft[] {
  const waiting = new Map(drafts.map((draft) => [draft.slug, draft]));
  const ordered: Draft[] = [];
  while (waiting.size > 0) {
    for (const draft of waiting.values()) {
      if (draft.blockedBy.some((slug) => waiting.has(slug))) continue;
      ordered.push(draft);
      waiting.delete(draft.slug);
    }
  }
  return ordered;
}

/** The drafts that are not filed yet, blockers first. Throws unless they make a sound plan. */
export function readDrafts(root: string, run: string, filed: readonly string[], checked: boolean) {
  const folders = [...draftFolders(run).map((folder) => `${folder}/checks`), checksFolder(run)];
  const checks = folders.flatMap((folder) => markdownIn(root, folder));
  const drafts = unfiled(root, run, filed).map((file): Draft => {
    const slug = checkedSlug(nameOf(file), "an issue");
    const checkFile = checks.find((path) => nameOf(path) === slug);
    if (checked && !checkFile) {
      throw badInput(
        `${file} has no check`,
        `write ${file.replace(/issues(?=\/[^/]*$)/, "checks")}`,
      );
    }
    const check = checked && checkFile ? draftCheckAt(root, checkFile) : undefined;
    if (check) parseCheck(check.text, check.file);
    return { ...parseBrief(readText(join(root, file)) ?? "", file), slug, check };
  });

  const names = [...filed, ...drafts.map(({ slug }) => slug)];
  const folded = names.map((name) => name.toLowerCase());
  const twin = names.find((_, at) => folded.indexOf(folded[at] ?? "") !== at);
  if (twin) throw badInput(`two issues are named ${twin}`, "rename one");
  const orphan = checked && checks.find((path) => !names.includes(nameOf(path)));
  if (orphan) throw badInput(`${orphan} belongs to no issue`, "write its issue, or delete it");
  for (const { slug, blockedBy, replaces } of drafts) {
    const unfiled = replaces?.find((name) => !filed.includes(name));
    if (unfiled) throw badInput(`${slug} replaces ${unfiled}, which was never filed`, "correct it");
    const unknown = blockedBy.find((name) => !names.includes(name));
    if (!unknown) continue;
    throw badInput(`${slug} is blocked by ${unknown}, which is no issue`, "name it as its file is");
  }
  const cycle = findCycle(
    drafts.map(({ slug, blockedBy }) => ({ id: slug, dependsOn: blockedBy })),
  );
  if (cycle) throw badInput(`the issues block each other: ${cycle.join(" -> ")}`, "cut one edge");
  return blockersFirst(drafts);
}
