import { basename, join } from "pathe";
import type { Projects } from "../gates/projects.ts";
import { Checkout, folderOf, isWithin } from "../gates/site.ts";
import { isUntouchedTemplate } from "../gates/template.ts";
import type { Changes } from "./changes.ts";
import { OFFERS, SCAFFOLDS } from "./languages.ts";
import { provide } from "./sealed.ts";
import { outermost } from "./survey.ts";

const NOTE = "edit this file to adopt the tool.";

const AUTOMATION =
  /(^|\/)(Makefile|[jJ]ustfile|(Taskfile|lefthook|\.pre-commit-config|\.gitlab-ci)\.ya?ml)$|^\.(github\/workflows|circleci)\//;

export const STARTER_NAMES = [
  ...Object.values(OFFERS).map(({ architecture }) => architecture.file),
  ...Object.values(SCAFFOLDS).map(({ file }) => file),
];

/** Gives each project with no architecture config a neutral one. Names those still unedited. */
export function provideArchitecture(changes: Changes, projects: Projects): string[] {
  const checkout = new Checkout(changes.repo.root);
  return outermost(projects).flatMap((project) => {
    const { dir, language } = project;
    const starter = OFFERS[language.name]?.architecture;
    if (!starter) return [];
    const path = join(dir, starter.file);
    const rival = projects.paths.some((other) =>
      other !== path && starter.rivals.test(basename(other)) &&
      (isWithin(dir, other) || isWithin(folderOf(other), dir))
    );
    const inManifest = starter.section &&
      checkout.site(dir).findUp(language.markers, starter.section);
    const { call } = starter;
    const inUse = call &&
      projects.paths.some((other) =>
        AUTOMATION.test(other) && call.test(checkout.read(other) ?? "")
      );
    if (rival || inManifest || inUse) return [];
    provide(changes, path, starter.body(project), NOTE);
    return isUntouchedTemplate(changes.read(path) ?? "") ? [path] : [];
  });
}

export function provideScaffolds(changes: Changes, { paths }: Projects, names: readonly string[]) {
  for (const { file, rivals, body } of names.flatMap((name) => SCAFFOLDS[name] ?? [])) {
    const rival = paths.find((path) => path !== file && rivals.test(path));
    if (rival) changes.keep(rival, "it is your own");
    else provide(changes, file, body, NOTE);
  }
}
