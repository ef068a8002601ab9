import { join } from "pathe";
import type { Site } from "../../site.ts";
import type { Links } from "../../tool.ts";

const canonical = (name: string) => name.toLowerCase().replace(/[-_.]+/g, "-");

/** Every key and string below a value. */
const wordsIn = (value: unknown): string[] =>
  typeof value === "string"
    ? [value]
    : Object.entries(value ?? {}).flatMap(([key, inner]) => [key, ...wordsIn(inner)]);

interface Manifest {
  project?: { name?: string; dependencies?: unknown; "optional-dependencies"?: unknown };
  "dependency-groups"?: unknown;
  tool?: { poetry?: { name?: string; dependencies?: unknown; group?: unknown }; uv?: unknown };
}

/** A project's name, and every name or folder that its lists of dependencies mention. */
export async function pythonLinks(site: Site): Promise<Links> {
  const { parse } = await import("smol-toml");
  const manifest = parse(site.read("pyproject.toml") ?? "") as Manifest;
  const { project, tool } = manifest;
  const legacy = (site.read("setup.py") ?? "") + (site.read("setup.cfg") ?? "");
  const name = project?.name ?? tool?.poetry?.name ??
    /\bname\s*=\s*["']?([\w.-]+)/.exec(legacy)?.[1];
  const words = [
    ...wordsIn([project?.dependencies, project?.["optional-dependencies"]]),
    ...wordsIn([manifest["dependency-groups"], tool?.poetry?.dependencies, tool?.poetry?.group]),
    ...`${legacy}\n${site.read("requirements.txt") ?? ""}`.split(/[\s"',]+/),
  ];
  return {
    name: name && canonical(name),
    needs: words.filter(Boolean).map((word) =>
      word.startsWith(".") ? join(site.dir, word) : canonical(/^[\w.-]*/.exec(word)?.[0] || "?")
    ),
  };
}
