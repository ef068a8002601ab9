import { join } from "pathe";
import { userGit } from "../git/git.ts";
import type { Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { exists, remove } from "../system/files.ts";
import { commandOn } from "./advice.ts";
import { onDisk } from "./forms.ts";
import { refuseIgnored, versionKeyOf, versionOf } from "./freeze.ts";
import { saysFrozen, withFields } from "./frontmatter.ts";
import { anchorKind } from "./kinds.ts";
import { lifts } from "./record.ts";
import { isFrozen, pinOf } from "./rule.ts";
import { noteSightings } from "./seen.ts";
import { requireIntact } from "./standing.ts";
import { addToRecord, alone, noteAsFrozen, put, rewrite } from "./write.ts";

const whoIsHere = (repo: Repo) => userGit(repo.root).maybe(["config", "user.name"]);

/**
 * Lifts a freeze, on record. It accepts whatever was done to the file meanwhile, even to one that
 * no longer looks frozen: the form that it is held to may be in any commit.
 */
export const liftFreeze = (repo: Repo, path: string, act: "revise" | "retire", why?: string) =>
  alone(repo, async () => {
    const now = onDisk(repo, path);
    const { text } = now;
    if (text === undefined && act === "revise") {
      throw badInput(
        `${path} does not exist`,
        `to bring it back: ${commandOn("restore", path)}`,
        `to let it go: ${commandOn("revise", path, "--retire")}`,
      );
    }
    await refuseIgnored(repo, path);
    const last = now.record.at(-1);
    const version = last && !lifts(last) ? last.version : text && versionOf(path, text);
    if (text !== undefined && (versionKeyOf(path) || saysFrozen(text))) {
      rewrite(repo, path, withFields(text, { status: act === "revise" ? "revising" : "retired" }));
    }
    addToRecord(repo, path, { act, version, by: await whoIsHere(repo), why });
    noteSightings(repo, [[path, undefined]]);
  });

/** Moves a frozen file. It stays frozen, and the record at the old place says where it went. */
export const moveFrozen = (repo: Repo, path: string, to: string, why?: string) =>
  alone(repo, async () => {
    const now = onDisk(repo, path);
    await requireIntact(repo, now);
    if (now.text === undefined || !isFrozen(now)) {
      throw refused(`${path} is not a frozen file`, "move it like any other");
    }
    if (anchorKind(to) !== anchorKind(path)) {
      throw badInput(
        `${to} is no place for a file of the kind ${anchorKind(path)}`,
        "keep its ending and the name of its folder, or use --retire",
      );
    }
    if (exists(join(repo.root, to))) throw refused(`${to} exists already`, "choose another name");
    for (const file of [path, to]) await refuseIgnored(repo, file);
    const version = versionOf(path, now.text);
    put(repo, to, Deno.readFileSync(join(repo.root, path)));
    addToRecord(repo, to, { act: "freeze", version, ...pinOf(to, now.text) });
    addToRecord(repo, path, { act: "move", version, to, by: await whoIsHere(repo), why });
    remove(join(repo.root, path));
    noteSightings(repo, [[path, undefined]]);
    await noteAsFrozen(repo, to);
  });
