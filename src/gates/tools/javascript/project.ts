import { parse } from "jsonc-parser";
import { join } from "pathe";
import { exists } from "../../../system/files.ts";
import { which } from "../../../system/which.ts";
import { folderOf, inFolder, type Site } from "../../site.ts";
import type { Links } from "../../tool.ts";

export const SOURCES = /\.[cm]?[jt]sx?$/;

export interface Manifest {
  name?: string;
  scripts?: Record<string, string>;
  [key: string]: unknown;
}

const DEPENDENCIES = [
  "dependencies",
  "devDependencies",
  "peerDependencies",
  "optionalDependencies",
];

/** A JSON file that may have comments. What is wrong with it is for the project's tools to say. */
export const lenient = <T>(text: string | undefined): Partial<T> => parse(text ?? "") ?? {};

export const dependenciesOf = (manifest: Manifest) =>
  DEPENDENCIES.flatMap((key) => Object.keys(manifest[key] ?? {}));

/** The path of the nearest package.json for which `test` holds. */
export function packageWhere(site: Site, test: (manifest: Manifest) => unknown) {
  return site.upward.map((folder) => inFolder(folder, "package.json")).find((path) => {
    const text = site.readAt(path);
    return text !== undefined && test(lenient<Manifest>(text));
  });
}

export function dependedOn(site: Site, name: string) {
  const path = packageWhere(site, (manifest) => dependenciesOf(manifest).includes(name));
  return path === undefined ? undefined : { why: `declared in ${path}`, dir: folderOf(path) };
}

/** Adoption by a key of package.json that holds a tool's config. */
export function keyed(site: Site, key: string) {
  const path = packageWhere(site, (manifest) => manifest[key]);
  return path === undefined ? undefined : { why: `configured in ${path}`, dir: folderOf(path) };
}

export function inScripts(site: Site, command: RegExp) {
  const path = packageWhere(
    site,
    ({ scripts }) => command.test(Object.values(scripts ?? {}).join()),
  );
  return path === undefined ? undefined : { why: `run by ${path}`, dir: folderOf(path) };
}

export const modulesFolders = (site: Site): string[] =>
  site.upward.map((folder) => join(site.root, folder, "node_modules"));

export const modulesBins = (site: Site): string[] =>
  modulesFolders(site).map((folder) => join(folder, ".bin"));

const LOCKFILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};

export const packageManager = (site: Site): string =>
  Object.entries(LOCKFILES).find(([file]) => site.findUp([file]))?.[1] ?? "npm";

/** The command that installs a package, in the project's own package manager. */
export const npmInstall = (name: string) => (site: Site): string =>
  `${packageManager(site)} ${dependedOn(site, name) ? "install" : `add -D ${name}`}`;

/** A package's name, the packages that it lists, and the projects that its tsconfig refers to. */
export function packageLinks(site: Site): Links {
  const manifest = lenient<Manifest>(site.read("package.json"));
  const denoText = site.read("deno.json") ?? site.read("deno.jsonc");
  const { references = [] } = lenient<{ references: { path: string }[] }>(
    site.read("tsconfig.json"),
  );
  return {
    // Members of a Deno workspace import each other without saying so, so all share one name.
    name: denoText === undefined ? manifest.name : "deno workspace",
    needs: [
      ...dependenciesOf(manifest),
      ...references.map(({ path }) =>
        join(site.dir, path).replace(/\/(tsconfig[^/]*\.json)?$/, "")
      ),
      ...denoText !== undefined && inDenoWorkspace(site) ? ["deno workspace"] : [],
    ],
  };
}

export const DENO_CONFIGS = ["deno.json", "deno.jsonc"];

const inDenoWorkspace = (site: Site) => site.findUp(DENO_CONFIGS, /"workspace"\s*:/) !== undefined;

/** Yarn's Plug'n'Play has no `node_modules`, so only Yarn can start a tool. */
export const isPlugAndPlay = (site: Site): boolean =>
  site.upward.some((folder) => exists(join(site.root, folder, ".pnp.cjs")));

/** Finds a tool that npm installs. A project that declares it gets its own version or none. */
export const nodeProgram = (name: string, packageName = name) => (site: Site) => {
  if (isPlugAndPlay(site)) return ["yarn", "run", "--top-level", "--binaries-only", name];
  const found = which(name, modulesBins(site)) ??
    (dependedOn(site, packageName) && hasModules(site) ? undefined : which(name));
  return found === undefined ? undefined : [found];
};

const hasModules = (site: Site) => modulesFolders(site).some(exists);

/** What package managers rewrite when they install. Tools write to `node_modules` itself. */
export const installMarks = (site: Site): string[] =>
  modulesFolders(site).flatMap((folder) =>
    [".bin", ".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity"]
      .map((name) => join(folder, name))
  );

/** The names that a tool's JavaScript config file can have. */
export const scriptNames = (stem: string): string[] =>
  ["js", "mjs", "cjs", "ts", "mts", "cts"].map((ending) => `${stem}.${ending}`);
