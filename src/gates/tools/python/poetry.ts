import { join } from "pathe";
import { listDirectory, stat } from "../../../system/files.ts";
import { digest } from "../../../system/hash.ts";
import { folderOf, type Site } from "../../site.ts";

function environmentsFolder(): string {
  const variable = (name: string) => Deno.env.get(name) || undefined;
  const home = variable("HOME") ?? "";
  const cache = variable("POETRY_CACHE_DIR") ??
    (Deno.build.os === "darwin"
      ? join(home, "Library/Caches/pypoetry")
      : Deno.build.os === "windows"
      ? join(variable("LOCALAPPDATA") ?? "", "pypoetry/Cache")
      : join(variable("XDG_CACHE_HOME") ?? join(home, ".cache"), "pypoetry"));
  return variable("POETRY_VIRTUALENVS_PATH") ?? join(cache, "virtualenvs");
}

/**
 * The virtualenv that Poetry keeps outside a project. Its name holds a hash of the project's path,
 * so it can be found without the half second that starting Poetry takes.
 */
export function poetryEnvironment(site: Site): string | undefined {
  const manifest = site.findUp(["poetry.lock"]) ??
    site.findUp(["pyproject.toml"], /^\[tool\.poetry/m);
  if (manifest === undefined) return undefined;
  const bytes = digest(join(site.worktree, folderOf(manifest))).slice(0, 12).match(/../g) ?? [];
  const hash = btoa(String.fromCharCode(...bytes.map((pair) => parseInt(pair, 16))))
    .replaceAll("+", "-").replaceAll("/", "_");
  const folder = environmentsFolder();
  const newest = (path: string) => Number(stat(path)?.mtime);
  return listDirectory(folder).filter(({ name }) => name.includes(`-${hash}-py`))
    .map(({ name }) => join(folder, name)).sort((a, b) => newest(b) - newest(a))[0];
}
