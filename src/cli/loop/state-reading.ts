import { resolve } from "pathe";
import { findRepo } from "../../git/repo.ts";
import { breakerOf } from "../../loop/breakers.ts";
import { readState, requireTask, taskEvents } from "../../loop/store.ts";
import { summaryOf } from "../../loop/summary.ts";
import { stateView } from "../../loop/view.ts";
import { badInput } from "../../system/errors.ts";
import { stat } from "../../system/files.ts";
import { command, type Table } from "../command.ts";

const EVENTS_SHOWN = 1000;

export const readingVerbs: Table = {
  "get": command({
    summary: "The open or last task, with its evidence and newest events",
    example: "dualring loop-state get",
    run() {
      const repo = findRepo();
      const { task } = readState(repo);
      return {
        json: task
          ? stateView(task, taskEvents(repo, EVENTS_SHOWN))
          : { task_id: null, status: null },
      };
    },
  }),
  "summary": command({
    summary: "The inner ring's history, folded into one line",
    example: "dualring loop-state summary",
    run() {
      const summary = summaryOf(requireTask(readState(findRepo()).task));
      return { json: { summary }, text: summary };
    },
  }),
  "check-breakers": command({
    summary: "The breaker that applies now",
    example: "dualring loop-state check-breakers",
    run() {
      const { task } = readState(findRepo());
      return { json: task ? breakerOf(task) : { action: "ok", reason: "no active loop" } };
    },
  }),
  "run-record": command({
    summary: "Write and print the run record of the open or last task",
    example: "dualring loop-state run-record --out run.json",
    options: { out: { value: "FILE", help: "where to write it, in place of .dualring/runs/" } },
    async run(_, { out }) {
      const repo = findRepo();
      if (out && stat(resolve(out))?.isDirectory) {
        throw badInput(`--out names a folder: ${out}`, "name a file, such as run.json");
      }
      const { writeRunRecord } = await import("../../loop/run-record.ts");
      return {
        json: writeRunRecord(repo, requireTask(readState(repo).task), out && resolve(out)).record,
      };
    },
  }),
};
