import { dirname, join, resolve } from "pathe";
import { exists, listDirectory, stat, writeAtomic } from "../../../system/files.ts";
import { PATH_SEPARATOR, which } from "../../../system/which.ts";
import type { Site } from "../../site.ts";
import type { Call } from "../../tool.ts";
import { poetryEnvironment } from "./poetry.ts";
import SITECUSTOMIZE from "./sitecustomize.py" with { type: "text" };

const BIN = Deno.build.os === "windows" ? "Scripts" : "bin";

export const REQUIREMENTS = [
  "requirements.txt",
  "requirements-dev.txt",
  "requirements_dev.txt",
  "dev-requirements.txt",
  "requirements-test.txt",
  "test-requirements.txt",
  "requirements/dev.txt",
  "requirements/test.txt",
];

/** The project's virtualenv, whether or not it is active. A scratch checkout shares it. */
export function virtualenvOf(site: Site): string | undefined {
  const names = [Deno.env.get("UV_PROJECT_ENVIRONMENT") || ".venv", ".venv", "venv", "env"];
  return site.upward.flatMap((folder) => names.map((name) => resolve(site.worktree, folder, name)))
    .find((folder) => exists(join(folder, "pyvenv.cfg"))) ??
    poetryEnvironment(site) ?? (Deno.env.get("VIRTUAL_ENV") || undefined);
}

export function pythonBins(site: Site): string[] {
  const environment = virtualenvOf(site);
  return environment ? [join(environment, BIN)] : [];
}

export function interpreter(site: Site): string[] | undefined {
  const found = which("python", pythonBins(site)) ?? which("python3") ?? which("python");
  return found ? [found] : undefined;
}

export function sitePackages(site: Site): string[] {
  const environment = virtualenvOf(site);
  if (!environment) return [];
  const lib = join(environment, "lib");
  return [".", ...listDirectory(lib).map(({ name }) => name)]
    .map((name) => join(lib, name, "site-packages")).filter(exists);
}

/** A folder on PYTHONPATH that holds the given module of ours. */
export function lendModule(call: Call, name: string, source: string): string {
  writeAtomic(join(call.temp, "python", `${name}.py`), source);
  return join(call.temp, "python");
}

/**
 * Makes Python import the checkout's code, not an installed copy or, from a scratch checkout, the
 * worktree's. Subprocesses inherit it.
 */
export function pythonEnv(call: Call): Record<string, string> {
  const source = join(call.cwd, "src");
  const srcLayout = stat(source)?.isDirectory && !exists(join(source, "__init__.py"));
  const [bin] = pythonBins(call);
  return {
    ...bin && { VIRTUAL_ENV: dirname(bin) },
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONPATH: [lendModule(call, "sitecustomize", SITECUSTOMIZE), Deno.env.get("PYTHONPATH")]
      .filter(Boolean).join(PATH_SEPARATOR),
    DUALRING_WORKTREE: call.worktree,
    DUALRING_CHECKOUT: call.root,
    DUALRING_SOURCES: [...srcLayout ? [source] : [], call.cwd].join(PATH_SEPARATOR),
  };
}

/** Adoption by a dependency on a package, in any of the places where Python projects list them. */
export function declared(site: Site, name: string) {
  const requirement = `${name}\\s*(\\[[^\\]\\n]*\\]\\s*)?([<>=!~;@]|["']|$)`;
  const path = site.findUp(
    ["pyproject.toml"],
    new RegExp(`^([^#\\n]*[[,]|)[ \\t]*["']${requirement}|^${name}[ \\t]*=[ \\t]*["{]`, "im"),
  ) ?? site.findUp([...REQUIREMENTS, "Pipfile"], new RegExp(`^${requirement}`, "im"));
  return path === undefined ? undefined : { why: `declared in ${path}` };
}

/** The command that installs a package, in the project's own package manager. */
export const pipInstall = (name: string) => (site: Site): string => {
  const listed = declared(site, name);
  if (site.findUp(["uv.lock"])) return listed ? "uv sync --all-groups" : `uv add --dev ${name}`;
  if (site.findUp(["poetry.lock"])) return listed ? "poetry install" : `poetry add -G dev ${name}`;
  return `pip install ${name}`;
};
