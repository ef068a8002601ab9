import { basename } from "pathe";
import { canBeProject, projectAt } from "./job.ts";
import { type Checkout, folderOf, isWithin } from "./site.ts";
import type { Language } from "./tool.ts";

export interface Project {
  language: Language;
  dir: string;
  /** Its source files, without those of projects below it. */
  sources: string[];
}

/** How a change reaches a project: through its code, or only through a data file that tests read. */
export type Reach = "code" | "data";

/** Files that no build or test is taken to read. */
const PROSE =
  /(^|\/)(readme|change(log|s)|history|news|licen[cs]e|copying|notice|authors|contributing|code_of_conduct|security|agents|claude|gemini)(\.(md|rst|txt))?$|^[^/]+\.md$|(^|\/)docs?\/.*\.(mdx?|rst|png|jpe?g|gif|svg)$|^\.(github|agents|claude|codex|gemini|cursor|vscode|idea|changeset)\/|^(dualring\.jsonc|\.gitignore|\.env\.dualring\.example)$/i;

/** The projects of a tree. */
export class Projects {
  readonly all: Project[] = [];
  readonly #paths: Set<string>;
  readonly #byLanguage = new Map<Language, Map<string, Project>>();
  readonly #nearest = new Map<string, string | undefined>();

  constructor(readonly languages: readonly Language[], readonly paths: readonly string[]) {
    this.#paths = new Set(paths);
    for (const language of languages.filter(({ markers }) => markers.length > 0)) {
      const found = new Map<string, Project>();
      this.#byLanguage.set(language, found);
      for (const path of paths) {
        const isSource = language.sources.test(path);
        const folder = folderOf(path);
        if (!isSource && !(language.markers.includes(basename(path)) && canBeProject(folder))) {
          continue;
        }
        const dir = this.#markedAt(language, folder) ?? "";
        const project = found.get(dir) ?? { language, dir, sources: [] };
        if (isSource) project.sources.push(path);
        found.set(dir, project);
      }
      this.all.push(...found.values());
    }
  }

  #markedAt(language: Language, folder: string): string | undefined {
    const key = `${language.name}:${folder}`;
    if (!this.#nearest.has(key)) {
      this.#nearest.set(key, projectAt(language, folder, (path) => this.#paths.has(path)));
    }
    return this.#nearest.get(key);
  }

  of(language: Language): Project[] {
    return [...this.#byLanguage.get(language)?.values() ?? []];
  }

  /** The project of a language that holds a path, which need not exist any more. */
  owner(language: Language, path: string): Project | undefined {
    return this.#byLanguage.get(language)?.get(this.#markedAt(language, folderOf(path)) ?? "");
  }

  #reachedBy(path: string): [Project, Reach][] {
    const owners = this.languages.flatMap((language) => this.owner(language, path) ?? []);
    const depth = Math.max(...owners.map(({ dir }) => dir.length));
    const name = basename(path);
    const reached = owners.flatMap((owner): [Project, Reach][] => {
      const { sources, markers, tools } = owner.language;
      const code = sources.test(path) || markers.includes(name) ||
        tools.some((tool) => tool.configs?.includes(name));
      if (code) return [[owner, "code"]];
      return owner.dir.length === depth && !PROSE.test(path) ? [[owner, "data"]] : [];
    });
    const below = this.languages.filter(({ inputs }) => inputs?.test(path))
      .flatMap((language) => this.of(language)).filter(({ dir }) => isWithin(folderOf(path), dir));
    return [...reached, ...below.map((project): [Project, Reach] => [project, "code"])];
  }

  /** The projects that changes to the paths can affect, with all that depend on those. */
  async affected(paths: readonly string[], head: Checkout, before: Checkout) {
    const reach = new Map<Project, Reach>();
    const mark = (project: Project, how: Reach) => {
      if (reach.get(project) !== "code") reach.set(project, how);
    };
    for (const path of paths) {
      for (const [project, how] of this.#reachedBy(path)) mark(project, how);
    }
    for (const language of this.languages) {
      const projects = this.of(language);
      const manifests = paths.filter((path) => language.markers.includes(basename(path)));
      if (projects.length < 2 && manifests.length === 0) continue;
      const queue = projects.filter((project) => reach.has(project));
      if (queue.length === 0 && manifests.length === 0) continue;
      const links = async (checkout: Checkout, dir: string) => {
        try {
          return await language.links?.(checkout.site(dir)) ?? { needs: [] };
        } catch {
          return { needs: [] }; // The project's own tools say what is wrong with its manifest.
        }
      };
      const now = new Map(
        await Promise.all(projects.map(async (one) => [one, await links(head, one.dir)] as const)),
      );
      const users = Map.groupBy(
        projects.flatMap((user) => now.get(user)?.needs.map((need) => ({ user, need })) ?? []),
        ({ need }) => need,
      );
      const spread = (keys: (string | undefined)[], how: Reach) => {
        for (
          const { user } of keys.flatMap((key) => key === undefined ? [] : users.get(key) ?? [])
        ) {
          if (reach.get(user) !== how && reach.get(user) !== "code") queue.push(user);
          mark(user, how);
        }
      };
      // A project that was removed or renamed is still needed under its old name.
      for (const dir of manifests.map(folderOf)) {
        spread([dir, (await links(before, dir)).name], "code");
      }
      for (const project of queue) {
        spread([project.dir, now.get(project)?.name], reach.get(project) ?? "code");
      }
      // Tests of an outer project commonly reach into inner ones without declaring them.
      for (const outer of projects) {
        const tested = outer.sources.some((path) => language.tests?.test(path));
        if (tested && queue.some(({ dir }) => isWithin(outer.dir, dir))) mark(outer, "data");
      }
    }
    return reach;
  }
}
