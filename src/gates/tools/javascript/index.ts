import type { Language } from "../../tool.ts";
import { biome, biomeFormat } from "./biome.ts";
import { dependencyCruiser } from "./dependency-cruiser.ts";
import { eslint } from "./eslint.ts";
import { oxfmt } from "./oxfmt.ts";
import { oxlint } from "./oxlint.ts";
import { prettier } from "./prettier.ts";
import { jest, nodeTest, npmTest, vitest } from "./testing.ts";
import { tsc } from "./tsc.ts";
import { linkedBuilds, staleBuild } from "./builds.ts";
import { denoCheck, denoFormat, denoLint } from "./deno.ts";
import { denoTest } from "./deno-testing.ts";
import { DENO_CONFIGS, installMarks, modulesBins, packageLinks } from "./project.ts";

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
  installed: (site) => [...installMarks(site), ...linkedBuilds(site)],
  staleBuild,
  links: packageLinks,
  tools: [
    eslint,
    biome,
    oxlint,
    denoLint,
    prettier,
    biomeFormat,
    oxfmt,
    denoFormat,
    tsc,
    denoCheck,
    dependencyCruiser,
  ],
  runners: [denoTest, vitest, jest, nodeTest, npmTest],
};

export default javascript;
