import { join } from "pathe";
import { put } from "../../anchors/write.ts";
import { findRepo } from "../../git/repo.ts";
import { planCommand } from "../../plan/outlook.ts";
import template from "../../plan/template.md" with { type: "text" };
import { refused } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { freeze as freezeTarget } from "../anchors/freeze.ts";
import { lintOutput, problemsOf } from "../anchors/problems.ts";
import { targetOf } from "../anchors/target.ts";
import { command } from "../command.ts";
import { guardedQueuePath, QUEUE_REF, queuePath, queuePathFor } from "./queue-path.ts";

export const create = command({
  summary: "Write a draft queue",
  example: "dualring plan new checkout",
  operands: ["<name>"],
  run([name]) {
    const repo = findRepo();
    const file = queuePathFor(name);
    if (exists(join(repo.root, file))) throw refused(`${file} exists already`, "edit that file");
    put(repo, file, template);
    return { json: { file }, text: `Fill in ${file}, then run: ${planCommand("freeze", file)}` };
  },
});

export const lint = command({
  summary: "Say what is wrong with a queue; a cycle is named",
  details: "Exits 1 for an error, and 2 for a queue that cannot be used at all.",
  example: "dualring plan lint docs/plan-queues/checkout.queue.md",
  operands: ["[file]"],
  options: { "queue-ref": QUEUE_REF },
  async run([file], options) {
    const repo = findRepo();
    const path = queuePath(repo, file ?? options["queue-ref"]);
    return lintOutput(path, await problemsOf(repo, path, "plan-queue"));
  },
});

export const freeze = command({
  summary: "Lint a queue and freeze it",
  example: "dualring plan freeze docs/plan-queues/checkout.queue.md",
  operands: ["[file]"],
  options: { "queue-ref": QUEUE_REF },
  async run([file], options) {
    const repo = findRepo();
    const path = guardedQueuePath(repo, file ?? options["queue-ref"]);
    const output = await freezeTarget(targetOf(join(repo.root, path), repo));
    if (output.exit) return output;
    return { ...output, text: `${output.text}\nLoad it: ${planCommand("init", path)}` };
  },
});
