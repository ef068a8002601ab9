import { issuesByLine } from "../../formats/lines.ts";
import { folderOf, type Site } from "../../site.ts";
import type { Adoption, Issue, Links } from "../../tool.ts";
import { folderAt } from "../places.ts";

/** Go files that the go command looks at. */
export const GO_FILES = /^(?!(.*\/)?(testdata|vendor|[_.][^/]*)\/).*\.go$/;

export const goCommand = {
  program: "go",
  install: "install Go from https://go.dev/dl",
  adopted: (site: Site): Adoption | undefined =>
    site.read("go.mod") === undefined ? undefined : { why: "part of the Go toolchain" },
} as const;

/** The words of each directive of one kind in go.mod or go.work, in a block or not. */
function directives(text: string, verb: string): string[][] {
  const pattern = new RegExp(`^[ \\t]*${verb}\\b[ \\t]*(?:\\(([^)]*)\\)|(.+))`, "gm");
  return [...text.replace(/\/\/.*/g, "").matchAll(pattern)]
    .flatMap(([, block, row = ""]) => (block ?? row).split("\n"))
    .map((row) => [...row.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word))
    .filter((words) => words.length > 0);
}

/** The folders of the modules in the nearest workspace, if there is one. */
function workspaceModules(site: Site): string[] | undefined {
  const work = site.findUp(["go.work"]);
  if (work === undefined) return undefined;
  return directives(site.readAt(work) ?? "", "use")
    .map(([path = ""]) => folderAt(folderOf(work), path));
}

/** The go command refuses to work in a module that the workspace above it does not list. */
export const goEnv = (site: Site) =>
  workspaceModules(site)?.includes(site.dir) === false ? { GOWORK: "off" } : {};

/** A module uses another's working copy only through `replace` or a workspace. */
export function goLinks(site: Site): Links {
  const manifest = site.read("go.mod") ?? "";
  const replaced = directives(manifest, "replace").map((words) => words.at(-1) ?? "")
    .filter((target) => target.startsWith(".")).map((path) => folderAt(site.dir, path));
  const workspace = workspaceModules(site) ?? [];
  // In a workspace an import needs no `require`, so any module may use any other.
  const peers = workspace.includes(site.dir) ? workspace.filter((dir) => dir !== site.dir) : [];
  return { needs: [...replaced, ...peers] };
}

/** A module or toolchain could not be downloaded, which says nothing about the code. */
export const DOWNLOAD_FAILED =
  /dial tcp|GOPROXY=off|i\/o timeout|TLS handshake|x509:|: 5\d\d [A-Z]|toolchain not available/;

const PLACED =
  /^(?:vet: )?(?<file>[^\s#:][^:]*\.(?:go|mod|work|[chs])):(?<line>\d+)(?::(?<column>\d+))?: (?<message>.+)/;

/** What the compiler and the package loader object to. */
export function compileErrors(text: string): Issue[] {
  if (DOWNLOAD_FAILED.test(text)) return [];
  const unplaced = [...text.matchAll(/^package (\S+)\n((?:\t.*\n?)+)/gm)].map(([, name, chain]) => {
    const rule = chain?.includes("import cycle") ? "import-cycle" : "import";
    return { file: "", rule, message: `package ${name} ${chain?.trim().replace(/\n\t/g, ", ")}` };
  });
  const placed = issuesByLine(text, PLACED, "compile")
    .filter(({ message }) => message !== "too many errors");
  return [...unplaced, ...placed];
}
