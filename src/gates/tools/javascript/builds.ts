import { join } from "pathe";
import { realPath } from "../../../git/repo.ts";
import { lstat, readText, stat } from "../../../system/files.ts";
import { shellWord } from "../../../system/text.ts";
import type { Site } from "../../site.ts";
import {
  dependenciesOf,
  lenient,
  type Manifest,
  modulesFolders,
  packageManager,
} from "./project.ts";

/** The built file through which others import the package in a folder, if they use a build. */
function builtEntry(folder: string): string | undefined {
  const { main, exports, types, scripts } = lenient<Manifest>(
    readText(join(folder, "package.json")),
  );
  const entry = /"((\.\/)?(dist|lib|build|out)\/[^"*]+)"/.exec(
    JSON.stringify([main, exports, types]),
  );
  return entry?.[1] && scripts?.build ? join(folder, entry[1]) : undefined;
}

/** The builds of the workspace packages that a package uses. A rebuild changes its results. */
export const linkedBuilds = (site: Site): string[] =>
  dependenciesOf(lenient<Manifest>(site.read("package.json")))
    .flatMap((name) => modulesFolders(site).map((folder) => join(folder, name)))
    .filter((link) => lstat(link)?.isSymlink && !realPath(link).includes("/node_modules/"))
    .flatMap((link) => builtEntry(link) ?? []);

export function staleBuild(site: Site, changed: readonly string[]): string | undefined {
  const entry = builtEntry(site.cwd);
  const built = Number(entry && stat(entry)?.mtime);
  const stale = changed.some((path) => Number(stat(join(site.root, path))?.mtime) > built);
  return stale ? `(cd ${shellWord(site.dir)} && ${packageManager(site)} run build)` : undefined;
}
