import { join } from "pathe";
import { commandOn } from "../../anchors/advice.ts";
import { onDisk } from "../../anchors/forms.ts";
import { noteSightings, sightings } from "../../anchors/seen.ts";
import { requireIntact } from "../../anchors/standing.ts";
import { blueprintFor, blueprintPathFor } from "../../anchors/template.ts";
import { put } from "../../anchors/write.ts";
import { findRepo } from "../../git/repo.ts";
import { badInput, refused } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { oneLine } from "../../system/text.ts";
import { command } from "../command.ts";
import { pathFrom } from "./target.ts";

export default command({
  summary: "Write a draft blueprint for a task",
  example: "dualring blueprint new add-login",
  operands: ["<task>"],
  options: { "visual-ref": { value: "FILE", help: "the DESIGN.md that the work must follow" } },
  async run([task], options) {
    if (!task || task !== oneLine(task, 200)) {
      throw badInput("A task's name is one line of 1 to 200 characters", "choose a plainer one");
    }
    const repo = findRepo();
    const file = blueprintPathFor(task);
    if (exists(join(repo.root, file))) throw refused(`${file} exists already`, "edit that file");
    // An uncommitted namesake that a person threw away has no claim on the new one.
    if (sightings(repo).get(file)?.broken !== "call") noteSightings(repo, [[file, undefined]]);
    await requireIntact(repo, onDisk(repo, file));
    const design = options["visual-ref"];
    put(repo, file, blueprintFor(task, design && pathFrom(repo, design)));
    return { json: { file }, text: `Fill in ${file}, then run: ${commandOn("freeze", file)}` };
  },
});
