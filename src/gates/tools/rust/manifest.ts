import { parse } from "smol-toml";
import { foldersUp, inFolder, isWithin, type Site } from "../../site.ts";
import type { Adoption, Links } from "../../tool.ts";
import { folderAt } from "../places.ts";

type Dependency = string | { path?: string; package?: string; workspace?: boolean };
type Tables = Record<string, Record<string, Dependency> | undefined>;

interface Manifest {
  package?: { name?: string; edition?: string | { workspace: true }; workspace?: string };
  workspace?: {
    members?: string[];
    exclude?: string[];
    package?: { edition?: string };
    dependencies?: Record<string, Dependency>;
  };
  target?: Record<string, Tables>;
  patch?: Tables;
}

function manifestAt(site: Site, dir: string): Manifest {
  try {
    return parse(site.readAt(inFolder(dir, "Cargo.toml")) ?? "");
  } catch {
    return {}; // Cargo says what is wrong with it.
  }
}

/** The folder of the workspace that a package belongs to; its own if there is none. */
export function workspaceOf(site: Site, dir = site.dir): string {
  const named = manifestAt(site, dir).package?.workspace;
  if (named) return folderAt(dir, named);
  return foldersUp(dir).find((folder) => {
    const { workspace } = manifestAt(site, folder);
    const lists = (paths: string[] = []) => paths.some((p) => isWithin(folderAt(folder, p), dir));
    return workspace && (folder === dir || !lists(workspace.exclude) || lists(workspace.members));
  }) ?? dir;
}

/** The edition of the nearest package. Cargo takes one that names none for 2015. */
export function editionOf(site: Site): string | undefined {
  const dir = site.upward.find((folder) => manifestAt(site, folder).package);
  if (dir === undefined) return undefined;
  const edition = manifestAt(site, dir).package?.edition ?? "2015";
  if (typeof edition === "string") return edition;
  return manifestAt(site, workspaceOf(site, dir)).workspace?.package?.edition;
}

/** cargo-fuzz builds these with a nightly compiler and flags of its own. */
const isFuzzer = (site: Site) => /^\s*cargo-fuzz\s*=\s*true/m.test(site.read("Cargo.toml") ?? "");

export const cargoCommand = {
  program: "cargo",
  install: "install Rust from https://rustup.rs",
  adopted: (site: Site): Adoption | undefined =>
    site.read("Cargo.toml") === undefined || isFuzzer(site)
      ? undefined
      : { why: "part of the Rust toolchain", dir: workspaceOf(site) },
} as const;

/** A package needs its path dependencies, and what its workspace patches in. */
export function cargoLinks(site: Site): Links {
  const own = manifestAt(site, site.dir);
  const top = workspaceOf(site);
  const { workspace, patch = {} } = manifestAt(site, top);
  const folder = (dir: string, dependency?: Dependency) =>
    typeof dependency === "object" && dependency.path ? [folderAt(dir, dependency.path)] : [];
  const declared = [own as Tables, ...Object.values(own.target ?? {})].flatMap((tables) =>
    ["dependencies", "dev-dependencies", "build-dependencies"]
      .flatMap((kind) => Object.entries(tables[kind] ?? {}))
  );
  return {
    needs: [
      ...declared.flatMap(([name, dependency]) =>
        typeof dependency === "object" && dependency.workspace
          ? folder(top, workspace?.dependencies?.[name])
          : folder(site.dir, dependency)
      ),
      ...Object.values(patch).flatMap((table) => Object.values(table ?? {}))
        .flatMap((dependency) => folder(top, dependency)),
    ],
  };
}
