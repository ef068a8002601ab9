/** `arm --with-tools`: dev dependencies, through the project's own package manager. */
import { join } from "pathe";
import type { Project, Projects } from "../gates/projects.ts";
import { Checkout, isWithin, type Site } from "../gates/site.ts";
import { dependedOn, packageManager } from "../gates/tools/javascript/project.ts";
import { declared, pythonBins, REQUIREMENTS } from "../gates/tools/python/environment.ts";
import type { Repo } from "../git/repo.ts";
import { messageOf } from "../system/errors.ts";
import { describeEnding, run } from "../system/process.ts";
import { which } from "../system/which.ts";
import { lineEndOf } from "./blocks.ts";
import { Changes } from "./changes.ts";
import { OFFERS } from "./languages.ts";
import { outermost } from "./survey.ts";

const INSTALL_MS = 15 * 60_000;

export interface Installation {
  /** The project's root-relative folder. */
  dir: string;
  packages: string[];
  /** Absent if nothing but a global install is possible, which is not done. */
  command: string[] | undefined;
  /** The file to list the packages in, where the package manager does not. */
  listIn?: string;
}

type Way = Pick<Installation, "command" | "listIn">;

const PYTHON_MANAGERS: [lockfile: string, section: RegExp | undefined, command: string][] = [
  ["uv.lock", /^\[tool\.uv\b/m, "uv add --dev"],
  ["poetry.lock", /^\[tool\.poetry\b/m, "poetry add --group dev"],
  ["pdm.lock", /^\[tool\.pdm\.dev/m, "pdm add --dev"],
  ["Pipfile", undefined, "pipenv install --dev"],
];

function pythonWay(site: Site, packages: string[]): Way {
  const manager = PYTHON_MANAGERS.find(([lockfile]) => site.findUp([lockfile])) ??
    PYTHON_MANAGERS.find(([, section]) => section && site.findUp(["pyproject.toml"], section));
  if (manager) return { command: [...manager[2].split(" "), ...packages] };
  const python = which("python", pythonBins(site));
  const own = REQUIREMENTS.find((name) => /dev/.test(name) && site.read(name) !== undefined);
  return {
    command: python ? [python, "-m", "pip", "install", ...packages] : undefined,
    listIn: own ?? "requirements-dev.txt",
  };
}

function webWay(site: Site, packages: string[]): Way {
  const manager = packageManager(site);
  const atRoot = manager === "pnpm" && site.read("pnpm-workspace.yaml") !== undefined;
  const verb = manager === "npm" ? "install" : "add";
  return { command: [manager, verb, "-D", ...atRoot ? ["-w"] : [], ...packages] };
}

function installationFor(project: Project, projects: Projects, site: Site): Installation[] {
  const { dir, language } = project;
  const inside = projects.of(language).filter((other) => isWithin(dir, other.dir));
  // A second test runner would take over tests that were written for the first.
  const tested = inside.some(({ sources }) => sources.some((path) => language.tests?.test(path)));
  const typed = inside.some(({ sources }) => sources.some((path) => /\.[cm]?tsx?$/.test(path)));
  const plan = (names: (string | false)[], has: typeof declared, way: typeof webWay) => {
    const packages = names.filter((name) => name !== false).filter((name) => !has(site, name));
    return packages.length > 0 ? [{ dir, packages, ...way(site, packages) }] : [];
  };
  if (language.name === "Python") {
    const checker = !declared(site, "mypy") && "pyright";
    return plan(["ruff", "import-linter", checker, !tested && "pytest"], declared, pythonWay);
  }
  if (language.name !== "JavaScript" || site.read("package.json") === undefined) return [];
  const runs = tested || language.runners?.some((runner) => runner.adopted(site));
  const names = ["dependency-cruiser", "eslint", typed && "typescript", !runs && "vitest"];
  return plan(names, dependedOn, webWay);
}

/** What to add to each project, for all languages or those named. Others have their toolchain's. */
export function planTools(repo: Repo, projects: Projects, keys: readonly string[]): Installation[] {
  const checkout = new Checkout(repo.root);
  return outermost(projects)
    .filter(({ language }) => keys.length === 0 || keys.includes(OFFERS[language.name]?.key ?? ""))
    .flatMap((project) => installationFor(project, projects, checkout.site(project.dir)));
}

/** Keeps every byte that is there. `pip freeze` under PowerShell writes UTF-16, which is refused. */
function appendLines(repo: Repo, path: string, lines: readonly string[]): void {
  const changes = new Changes(repo);
  if (!changes.owns(path)) throw new Error(`${path} leads out of the project`);
  const text = changes.read(path) ?? "";
  const added = [.../[^\n\ufeff]$/.test(text) ? [""] : [], ...lines, ""].join(lineEndOf(text));
  changes.write(path, text + added);
  changes.apply();
}

/** Adds the packages. Gives the reason if it could not. */
export async function install(repo: Repo, { dir, packages, command, listIn }: Installation) {
  if (!command) {
    return "it has no virtualenv: make one with `python3 -m venv .venv`, and run this again";
  }
  const ran = await run(command, { cwd: join(repo.root, dir), timeoutMs: INSTALL_MS });
  if (ran.ended !== "exited" || ran.code !== 0) return `${command[0]} ${describeEnding(ran)}`;
  if (!listIn) return;
  try {
    appendLines(repo, join(dir, listIn), packages);
  } catch (error) {
    return `they are installed, but not listed: ${messageOf(error)}`;
  }
}
