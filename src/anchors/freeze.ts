import { join } from "pathe";
import { asFields, fields, treeGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { lstat } from "../system/files.ts";
import { readFields } from "./fields.ts";
import { onDisk } from "./forms.ts";
import { rowsOf, withFields } from "./frontmatter.ts";
import { anchorKind, recordOf } from "./kinds.ts";
import { lifts } from "./record.ts";
import { isFrozen, pinOf } from "./rule.ts";
import { requireIntact } from "./standing.ts";
import { addToRecord, alone, noteAsFrozen, rewrite } from "./write.ts";

export interface Frozen {
  version: string | undefined;
  /** False if it was frozen and on record already. */
  changed: boolean;
}

/** Blueprints and queues say in their frontmatter what they are. Other kinds belong to others. */
export const versionKeyOf = (path: string): string | undefined =>
  ({ "blueprint": "blueprint_version", "plan-queue": "queue_version" } as Record<string, string>)[
    anchorKind(path) ?? ""
  ];

export function versionOf(path: string, text: string): string | undefined {
  const key = versionKeyOf(path);
  return key && (readFields(rowsOf(text)).text(key) ?? "v1");
}

const following = (version: string) =>
  /\d$/.test(version) ? version.replace(/\d{1,9}$/, (n) => `${Number(n) + 1}`) : `${version}.2`;

export async function refuseIgnored(repo: Repo, path: string): Promise<void> {
  const { stdout } = await treeGit(repo).attempt(["check-ignore", "-z", "--stdin"], {
    stdin: asFields([path, recordOf(path)].map((file) => `./${file}`)),
    env: { GIT_LITERAL_PATHSPECS: "0" },
  });
  const ignored = fields(stdout)[0]?.slice(2);
  if (!ignored) return;
  throw refused(
    `git ignores ${ignored}, so a freeze would not reach other checkouts`,
    `add the line \`!${ignored}\` to .gitignore`,
  );
}

/** Freezes a file as it is, unless that would bless a change to a frozen one. Does not lint. */
export const freezeAnchor = (repo: Repo, path: string, bases: readonly string[] = []) =>
  alone(repo, async (): Promise<Frozen> => {
    const now = onDisk(repo, path);
    let { text } = now;
    if (text === undefined) throw badInput(`${path} does not exist`, "check the spelling");
    await requireIntact(repo, now, bases);
    if (lstat(join(repo.root, path))?.isSymlink) {
      throw badInput(`${path} is a symlink`, "freeze the file that it leads to");
    }
    await refuseIgnored(repo, path);
    let version = versionOf(path, text);
    const last = now.record.at(-1);
    if (last && !lifts(last)) return { version, changed: false };

    const key = versionKeyOf(path);
    // One that was marked frozen by hand stays as it is, since it is frozen as it is.
    if (key && version && !isFrozen(now)) {
      if (last?.version === version) version = following(version);
      const today = new Date().toISOString().slice(0, 10);
      text = withFields(text, { [key]: version, status: "frozen", frozen_at: today });
    } else if (!isFrozen(now) && readFields(rowsOf(text)).text("status") === "revising") {
      text = withFields(text, { status: "frozen" });
    }
    if (text !== now.text) rewrite(repo, path, text);
    addToRecord(repo, path, { act: "freeze", version, ...pinOf(path, text) });
    await noteAsFrozen(repo, path);
    return { version, changed: true };
  });
