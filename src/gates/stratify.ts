import { join } from "pathe";
import type { Config } from "../config/schema.ts";
import { type Git, storeFolder, userGit } from "../git/git.ts";
import { isUnsettled } from "../git/moves.ts";
import { realPath, type Repo } from "../git/repo.ts";
import { badInput, refused } from "../system/errors.ts";
import { lstat, remove, writeAtomic } from "../system/files.ts";
import { oneLine } from "../system/text.ts";
import { formatText } from "./examine.ts";
import { jobsForFiles } from "./fast.ts";
import { Checkout } from "./site.ts";

export interface Stratified {
  file: string;
  formatter: string;
  /** Null if HEAD's version was formatted already, so that nothing was done. */
  commit: string | null;
}

const LITERAL = { GIT_LITERAL_PATHSPECS: "1" };

function textOf(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw refused(`${file} is not UTF-8`, "run the formatter and commit by hand");
  }
}

/** Commits one file's new content on HEAD, under the user's name, without moving any ref. */
async function commitOf(repo: Repo, git: Git, head: string, entry: string, message: string) {
  const env = { GIT_INDEX_FILE: join(storeFolder(repo), `index-${crypto.randomUUID()}`) };
  try {
    await git(["read-tree", head], { env });
    await git(["update-index", "--cacheinfo", entry], { env });
    const tree = await git(["write-tree"], { env });
    const signed = await git.maybe(["config", "--type=bool", "commit.gpgSign"]) === "true";
    return await git(["commit-tree", ...signed ? ["-S"] : [], "-p", head, tree], {
      stdin: message,
    });
  } finally {
    remove(env.GIT_INDEX_FILE);
  }
}

/**
 * Commits the formatting of HEAD's version of a file. Its staged and working versions are
 * formatted too, so what remains uncommitted is the edit alone.
 */
export async function stratify(repo: Repo, config: Config, file: string): Promise<Stratified> {
  const path = join(repo.root, file);
  const info = lstat(path);
  if (!info?.isFile || realPath(path) !== path) {
    throw badInput(`${file} is not a file`, "name a source file that has a formatter");
  }
  const git = userGit(repo.root);
  const head = repo.git && await git.maybe(["rev-parse", "--verify", "-q", "HEAD"]);
  const committed = head && await git(["ls-tree", head, "--", file], { env: LITERAL });
  if (!head || !committed) {
    throw refused(
      `${file} has never been committed`,
      "run its formatter; it needs no extra commit",
    );
  }
  const staged = await git(["ls-files", "--stage", "--", file], { env: LITERAL });
  const [stagedMode, stagedId, stage] = staged.split(/\s/);
  if (isUnsettled(repo) || stage !== "0") {
    throw refused(`${file} is in a merge or rebase, or is staged for removal`, "finish that first");
  }
  const checkout = new Checkout(repo.root);
  const formatters = (await jobsForFiles({ repo, config, files: [file] }, checkout))
    .filter(({ tool }) => tool.kind === "format");
  const job = formatters.find(({ adoption }) => !adoption.tentative) ?? formatters[0];
  if (!job) throw refused(`No formatter is adopted for ${file}`, "dualring gate list");

  const format = async (text: string, which: string) => {
    const made = await formatText({ repo, config }, job, checkout, file, text);
    if (made !== undefined) return made;
    throw refused(`${job.tool.name} cannot read the ${which} ${file}`, "correct its syntax first");
  };
  const formatBlob = async (id = "", which: string) => {
    const { bytes } = await git.attempt(["cat-file", "--filters", `--path=${file}`, id]);
    const stdin = await format(textOf(bytes, file), which);
    return await git(["hash-object", "-w", `--path=${file}`, "--stdin"], { stdin });
  };
  const [mode, , oldId] = committed.split(/\s/);
  const newId = await formatBlob(oldId, "committed");
  const done = { file, formatter: job.tool.name };
  if (newId === oldId) return { ...done, commit: null };

  const newStagedId = stagedId === oldId ? newId : await formatBlob(stagedId, "staged");
  const before = textOf(Deno.readFileSync(path), file);
  const working = await format(before, "edited");
  const message = `style: format ${oneLine(file)}`;
  const body =
    `${message}\n\nMade by ${job.tool.name} alone, so that the next diff shows only logic.\n`;
  const commit = await commitOf(repo, git, head, `${mode},${newId},${file}`, body);
  if (textOf(Deno.readFileSync(path), file) !== before) {
    throw refused(`${file} changed meanwhile`, "run the command again");
  }
  const setStaged = (id = "") =>
    git(["update-index", "--cacheinfo", `${stagedMode},${id},${file}`]);
  await setStaged(newStagedId);
  try {
    await git(["update-ref", "-m", `commit: ${message}`, "HEAD", commit, head]);
  } catch (error) {
    await setStaged(stagedId);
    throw error;
  }
  writeAtomic(path, working, info.mode ?? undefined);
  return { ...done, commit };
}
