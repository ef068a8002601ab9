import type { Language } from "../../tool.ts";
import { denoCheck, denoFormat, denoLint, denoTest } from "./deno.ts";
import { DENO_CONFIGS, modulesBins, modulesFolders, packageLinks } from "./project.ts";

const javascript: Language = {
  name: "JavaScript",
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  markers: ["package.json", ...DENO_CONFIGS],
  inputs:
    /(^|\/)(package-lock\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lock|deno\.lock|tsconfig[^/]*\.json)$/,
  tests: /(^|\/)(__tests__\/.*|tests?\/[^/]*|([^/]*[._-])?(test|spec)|test-[^/]*)\.[cm]?[jt]sx?$/,
  harness:
    /(^|\/)(package\.json|deno\.jsonc?|(vitest|vite|jest|babel)\.(config|workspace|setup)\.[^/]+|setup-?tests?\.[^/]+|tests?[-./]setup\.[^/]+|\.mocharc[^/]*|__mocks__\/.*|__snapshots__\/.*)$/i,
  bins: modulesBins,
  installed: modulesFolders,
  links: packageLinks,
  tools: [denoLint, denoFormat, denoCheck],
  runners: [denoTest],
};

export default javascript;
