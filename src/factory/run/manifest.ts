import { readText, writeAtomic } from "../../system/files.ts";
import { specPath } from "../layout.ts";
import { readFront } from "../trackers/issue-file.ts";
import type { Run } from "./run.ts";

function fieldsOf(run: Run): Record<string, string> {
  const { tracking, tracker, lane, created } = run.intake;
  return {
    "run": run.name,
    "tracking-issue": `${tracking}`,
    "factory-branch": run.branch,
    "tracker": tracker,
    "spec": specPath(run.name),
    "state": run.state.stages.finish.state === "done" ? "FINISHED" : "ACTIVE",
    "created": created,
    "lane": lane,
  };
}

export function writeManifest(run: Run): void {
  const rows = Object.entries(fieldsOf(run)).map(([key, value]) => `${key}: ${value}\n`);
  writeAtomic(run.file("manifest.md"), `---\n${rows.join("")}---\n`);
}

/** Where the manifest departs from the run's record. One that is missing is written again. */
export function manifestDrift(run: Run): string[] {
  const file = run.file("manifest.md");
  if (readText(file) === undefined) writeManifest(run);
  const { fields } = readFront(readText(file) ?? "", file);
  return Object.entries(fieldsOf(run)).filter(([key, value]) => fields.get(key)?.value !== value)
    .map(([key, value]) => `the manifest has ${key}: ${fields.get(key)?.value}, not ${value}`);
}
