import { blueprintFor } from "../anchors/template.ts";
import type { Projects } from "../gates/projects.ts";
import { embeddedProfiles } from "../review/profiles.ts";
import { OFFERS } from "./languages.ts";
import ENV from "./templates/env.example" with { type: "text" };
import ABOUT_PATTERNS from "./templates/patterns/README.md" with { type: "text" };

export const TEMPLATES_FOLDER = "docs/intent-blueprints/_templates";

/** The blueprint template, and a pattern for each language here, or for all in an empty project. */
export function templateFiles({ all }: Projects): [string, string][] {
  const here = all.flatMap(({ language }) => OFFERS[language.name] ?? []);
  const offers = here.length > 0 ? [...new Set(here)] : Object.values(OFFERS);
  const patterns = `${TEMPLATES_FOLDER}/cold-start-patterns`;
  return [
    [`${TEMPLATES_FOLDER}/intent-blueprint.template.md`, blueprintFor("your-task", undefined)],
    [`${patterns}/README.md`, ABOUT_PATTERNS],
    ...offers.map(({ key, pattern }): [string, string] => [`${patterns}/${key}.md`, pattern]),
  ];
}

export function envExample(): string {
  const tokens = embeddedProfiles().flatMap(({ route }) => route?.tokenVariable ?? []);
  return ENV + [...new Set(tokens)].map((name) => `# ${name}=\n`).join("");
}
