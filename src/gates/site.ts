import { join } from "pathe";
import { exists, readText } from "../system/files.ts";
import { isUntouchedTemplate } from "./template.ts";
import type { Adoption } from "./tool.ts";

/** A project's folder in one checkout. Root-relative folders are "" for the root itself. */
export interface Site {
  /** The absolute root of the checkout. */
  root: string;
  /** The absolute root of the user's worktree. It differs from `root` in a scratch checkout. */
  worktree: string;
  dir: string;
  /** `dir`, absolute. */
  cwd: string;
  /** Root-relative folders to search, nearest first, from the changed file or `dir` to the root. */
  upward: readonly string[];
  /** The text of a file, relative to `dir`. */
  read(name: string): string | undefined;
  /**
   * The root-relative path of the nearest file with one of the names, whose text matches if a
   * pattern is given. A template that nobody has edited does not count.
   */
  findUp(names: readonly string[], pattern?: RegExp): string | undefined;
  /** The text of the file that `findUp` finds. */
  readUp(names: readonly string[], pattern?: RegExp): string | undefined;
  /** The text of a root-relative file. */
  readAt(path: string): string | undefined;
}

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const isWithin = (dir: string, path: string): boolean =>
  dir === "" || path === dir || path.startsWith(`${dir}/`);

/** A folder and all above it, nearest first. */
export const foldersUp = (dir: string): string[] =>
  dir === "" ? [""] : [dir, ...foldersUp(folderOf(dir))];

export const inFolder = (dir: string, name: string): string => dir ? `${dir}/${name}` : name;

/** The files of one checkout. Each is read once. */
export class Checkout {
  readonly #texts: Map<string, string | undefined>;

  /** `overlay` stands in for files on disk; `undefined` there hides one. */
  constructor(
    readonly root: string,
    readonly worktree = root,
    overlay: Iterable<readonly [string, string | undefined]> = [],
  ) {
    this.#texts = new Map(overlay);
  }

  read(path: string): string | undefined {
    if (!this.#texts.has(path)) {
      const file = join(this.root, path);
      this.#texts.set(path, exists(file) ? readText(file) : undefined);
    }
    return this.#texts.get(path);
  }

  /** Whether a file or folder is on disk. */
  has(path: string): boolean {
    return exists(join(this.root, path));
  }

  site(dir: string, from = dir): Site {
    const upward = foldersUp(from);
    const findUp: Site["findUp"] = (names, pattern) =>
      upward.flatMap((folder) => names.map((name) => inFolder(folder, name))).find((path) => {
        const text = this.read(path);
        return text !== undefined && (pattern?.test(text) ?? true) && !isUntouchedTemplate(text);
      });
    return {
      root: this.root,
      worktree: this.worktree,
      dir,
      cwd: join(this.root, dir),
      upward,
      findUp,
      readUp: (names, pattern) => {
        const path = findUp(names, pattern);
        return path && this.read(path);
      },
      read: (name) => this.read(join(dir, name)),
      readAt: (path) => this.read(path),
    };
  }
}

/** Adoption by a config file. The tool runs in the project's folder. */
export function configured(
  site: Site,
  names: readonly string[],
  pattern?: RegExp,
): Adoption | undefined {
  const path = site.findUp(names, pattern);
  return path === undefined ? undefined : { why: `configured in ${path}` };
}

/** Adoption by a config file. The tool runs in that file's folder. */
export function configuredThere(
  site: Site,
  names: readonly string[],
  pattern?: RegExp,
): Adoption | undefined {
  const path = site.findUp(names, pattern);
  return path === undefined ? undefined : { why: `configured in ${path}`, dir: folderOf(path) };
}

const SCRIPTS = [".pre-commit-config.yaml", "lefthook.yml", "Makefile", "justfile", "Justfile"];

/** Adoption by a line of the project's scripts or hooks that is no comment. */
export function scripted(site: Site, command: RegExp, more: readonly string[] = []) {
  const path = site.findUp([...SCRIPTS, ...more], new RegExp(`^[^#\\n]*(${command.source})`, "m"));
  return path === undefined ? undefined : { why: `run by ${path}` };
}
