import { basename, join } from "pathe";
import { readText } from "../../../system/files.ts";
import { sourcesUnder } from "../builds.ts";

/** Files that could be an API description, or a part of one. Only their text can tell. */
export const SPEC_FILES =
  /^(?!(.*\/)?(\.[^/]*|package[^/]*|[jt]sconfig[^/]*|deno\.json|pnpm-[^/]*)(\/|$)).*\.(ya?ml|json)$/;

export const isSpec = (text = ""): boolean =>
  /(^["']?|[{,]\s{0,16}")(openapi|swagger)["']?[ \t]*:[ \t]*["']?[23]\.\d/m.test(text);

/** The OpenAPI and Swagger documents in a checkout. */
export const specsIn = (root: string, files = sourcesUnder(root)): string[] =>
  files.filter((path) => SPEC_FILES.test(path) && isSpec(readText(join(root, path))));

/** The documents that are among the changed files, or refer to one of them. */
export function changedSpecs(root: string, changed: readonly string[]): string[] {
  const parts = changed.filter((path) => SPEC_FILES.test(path));
  if (parts.length === 0) return [];
  return specsIn(root).filter((spec) => {
    const text = readText(join(root, spec));
    return parts.some((path) => path === spec || text?.includes(basename(path)));
  });
}

export const CLIENT_FILES = /\.([cm]?[jt]sx?|vue|svelte)$/;
export const BACKEND = /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/;
