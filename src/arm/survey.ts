import { join } from "pathe";
import { Projects } from "../gates/projects.ts";
import { loadLanguages } from "../gates/registry.ts";
import { isWithin } from "../gates/site.ts";
import { listTree } from "../git/objects.ts";
import type { Repo } from "../git/repo.ts";
import { workingTree } from "../git/tree.ts";
import { exists } from "../system/files.ts";
import { withTempFolder } from "../system/temp.ts";

/** Runs a step that reads trees, and leaves no state folder in a repository that had none. */
export const leavingNoState = <T>(repo: Repo, step: (repo: Repo) => Promise<T>): Promise<T> =>
  exists(repo.state)
    ? step(repo)
    : withTempFolder((folder) => step({ ...repo, state: join(folder, "state") }));

/** The repository's files and projects, however deep, as the gates see them. */
export async function survey(repo: Repo): Promise<Projects> {
  const entries = await listTree(repo, (await workingTree(repo)).tree);
  return new Projects(await loadLanguages(), entries.map(({ path }) => path));
}

/** The projects with a manifest that lie in no other of their language. A workspace shares configs. */
export function outermost({ all, paths }: Projects) {
  const files = new Set(paths);
  const real = all.filter(({ dir, language: { markers, weakMarkers = [] } }) =>
    [...markers, ...weakMarkers].some((name) => files.has(join(dir, name)))
  );
  return real.filter((project) =>
    !real.some(({ language, dir }) =>
      language === project.language && dir !== project.dir && isWithin(dir, project.dir)
    )
  );
}
