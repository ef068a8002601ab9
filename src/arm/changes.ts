import { dirname, join, resolve } from "pathe";
import { inRepo, realPath, type Repo } from "../git/repo.ts";
import { badInput, couldNotRun, messageOf } from "../system/errors.ts";
import { exists, ifPresent, listDirectory, remove, stat, writeAtomic } from "../system/files.ts";

export interface FileChange {
  /** Root-relative. */
  path: string;
  action: "create" | "update" | "remove";
}

export interface Kept {
  path: string;
  why: string;
}

interface Version {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

/** git's list of what only this clone ignores. */
export const excludeFile = ({ git }: Repo): string | undefined =>
  git && join(git.common, "info/exclude");

const exactly = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function readExactly(file: string, name: string): string | undefined {
  if (stat(file)?.isDirectory) throw badInput(`${name} is a folder`, "move it out of the way");
  const bytes = ifPresent(() => Deno.readFileSync(file));
  try {
    return bytes && exactly.decode(bytes);
  } catch {
    throw badInput(`${name} is not UTF-8 text, so it cannot be edited safely`, "save it as UTF-8");
  }
}

/** Edits to a repository's files, gathered first, so that a refusal leaves all as it was. */
export class Changes {
  readonly kept: Kept[] = [];
  /** By real path: CLAUDE.md is often a link to AGENTS.md. */
  readonly #files = new Map<string, Version>();

  constructor(readonly repo: Repo) {}

  /** Where a path leads. Hosts' folders and instructions are often links to one another. */
  real(path: string): string {
    return realPath(resolve(this.repo.root, path));
  }

  #version(path: string): Version {
    const file = this.real(path);
    const known = this.#files.get(file);
    if (known) return known;
    const before = readExactly(file, path);
    const version = { path: inRepo(this.repo, file) ?? path, before, after: before };
    this.#files.set(file, version);
    return version;
  }

  /** Whether a path is among the project's files, and no link to somewhere else. */
  owns(path: string): boolean {
    if (path === excludeFile(this.repo)) return true;
    const place = inRepo(this.repo, this.real(path));
    return place !== undefined && !/(^|\/)\.git(\/|$)/i.test(place);
  }

  /** The file, if any, that stands where a path needs a folder. */
  obstacleTo(path: string): string | undefined {
    const folder = dirname(path);
    if (folder === path) return;
    const found = stat(this.real(folder));
    return !found ? this.obstacleTo(folder) : found.isDirectory ? undefined : folder;
  }

  /** A file's text, with any BOM, as it will be. */
  read(path: string): string | undefined {
    return this.#version(path).after;
  }

  /** `undefined` removes the file. */
  write(path: string, text: string | undefined): void {
    if (this.read(path) === text) return;
    const obstacle = this.obstacleTo(path);
    if (obstacle) this.keep(obstacle, "it is a file, so nothing was written below it");
    else if (this.owns(path)) this.#version(path).after = text;
    else this.keep(path, "it leads out of the project");
  }

  keep(path: string, why: string): void {
    if (!this.kept.some((other) => other.path === path)) this.kept.push({ path, why });
  }

  #pending(): [string, Version][] {
    return [...this.#files].filter(([, { before, after }]) => before !== after);
  }

  list(): FileChange[] {
    return this.#pending().map(([, { path, before, after }]) => ({
      path,
      action: before === undefined ? "create" : after === undefined ? "remove" : "update",
    }));
  }

  /** The folders that are there and empty, and are about to get a file. */
  emptyFolders(): string[] {
    const nearest = (path: string): string => exists(path) ? path : nearest(dirname(path));
    return [...new Set(this.#pending().map(([file]) => nearest(dirname(file))))]
      .filter((folder) => listDirectory(folder).length === 0)
      .map((folder) => inRepo(this.repo, folder) ?? folder);
  }

  /** Makes all the edits, or none. A folder goes with its last file, unless it is to be spared. */
  apply(spared: readonly string[] = []): void {
    const stays = new Set([".", ...spared].map((folder) => this.real(folder)));
    const put = (file: string, text: string | undefined) => {
      const mode = stat(file)?.mode;
      if (text !== undefined) {
        writeAtomic(file, text, mode ?? undefined);
        if (mode && Deno.build.os !== "windows") Deno.chmodSync(file, mode);
        return;
      }
      remove(file);
      for (let at = dirname(file); !stays.has(at); at = dirname(at)) {
        if (listDirectory(at).length > 0) break;
        remove(at);
      }
    };
    const done: [string, Version][] = [];
    for (const [file, version] of this.#pending()) {
      try {
        put(file, version.after);
        done.push([file, version]);
      } catch (error) {
        for (const [other, { before }] of done) put(other, before);
        throw couldNotRun(
          `Cannot write ${version.path}, so nothing was changed: ${messageOf(error)}`,
          "make it writable, or run this outside the agent's sandbox",
        );
      }
    }
  }
}
