import type { Entry, Language } from "./tool.ts";
import { MORE } from "./tools/more.ts";

export const REGISTRY: readonly Entry[] = [
  { files: /\.(pyi?|ipynb)$/, load: () => import("./tools/python/index.ts") },
  {
    files: /\.([cm]?[jt]sx?|vue|svelte|astro|jsonc?|css|scss|less|html|mdx?|ya?ml|graphql)$/,
    load: () => import("./tools/javascript/index.ts"),
  },
  ...MORE,
];

/** Every language, or only those with a tool for one of the files. */
export const loadLanguages = (files?: readonly string[]): Promise<Language[]> =>
  Promise.all(
    REGISTRY.filter((entry) => files?.some((file) => entry.files?.test(file)) ?? true)
      .map(async (entry) => (await entry.load()).default),
  );
