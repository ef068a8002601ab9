import { join } from "pathe";
import { listDirectory, readDerived } from "../../../system/files.ts";
import { configuredThere } from "../../site.ts";
import { dependedOn, nodeProgram, npmInstall } from "../../tools/javascript/project.ts";
import { runsOf } from "../edits.ts";
import type { Engine } from "./engine.ts";

const CONFIGS = ["", "."].flatMap((dot) =>
  ["conf", "config"].flatMap((stem) =>
    ["json", "js", "mjs", "cjs"].map((end) => `${dot}stryker.${stem}.${end}`)
  )
);

interface Tested {
  fileName: string;
  location: { start: { line: number } };
  mutatorName: string;
  replacement: string;
  status: string;
}

export const stryker: Engine = {
  name: "stryker",
  language: "JavaScript",
  adopted: (site) => configuredThere(site, CONFIGS) ?? dependedOn(site, "@stryker-mutator/core"),
  program: nodeProgram("stryker", "@stryker-mutator/core"),
  install: npmInstall("@stryker-mutator/core"),
  idle: /with 0 mutant/,
  // This reporter writes a file for each mutant at once, so a run that is cut short still counts.
  args: (_, targets) => [
    ...["run", "--reporters", "event-recorder", "--inPlace", "--mutate"],
    targets.flatMap(({ local, lines }) =>
      runsOf(lines).map(([first, last]) => `${local.replace(/[[\]()]/g, "[$&]")}:${first}-${last}`)
    ).join(),
  ],
  tried({ cwd }) {
    const folder = join(cwd, "reports/mutation/events");
    return listDirectory(folder).filter(({ name }) => name.includes("onMutantTested"))
      .flatMap(({ name }) => readDerived<Tested>(join(folder, name)) ?? [])
      .map(({ fileName, location, mutatorName, replacement, status }) => ({
        file: fileName,
        line: location.start.line,
        change: `${mutatorName} to ${replacement}`,
        survived: status === "Survived" || status === "NoCoverage",
      }));
  },
};
