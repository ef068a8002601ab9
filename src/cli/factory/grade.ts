import { basename, dirname, join, resolve } from "pathe";
import { loadConfig } from "../../config/load.ts";
import { assignmentOf } from "../../factory/assignment.ts";
import { EXECUTORS } from "../../factory/checks/execute.ts";
import { freezeOf, type Frozen, frozenCheck, runOfCheck } from "../../factory/checks/frozen.ts";
import { faultsOf, grade, summaryOf } from "../../factory/checks/grade.ts";
import { parseCheck } from "../../factory/checks/parse.ts";
import { mergesIn } from "../../factory/merge/history.ts";
import { findObject, listTree } from "../../git/objects.ts";
import { findRepo, inRepo, realPath, type Repo, statePath } from "../../git/repo.ts";
import { badInput } from "../../system/errors.ts";
import { stat } from "../../system/files.ts";
import { command } from "../command.ts";
import { readConfig, readInput, typed } from "./typed.ts";

const MOST_FAULTS = 10;

/** The freeze that governs a check: the one asked for, the job's, or the latest of its run. */
async function frozenAs(repo: Repo, file: string, asked: string | undefined, mayTouch: string[]) {
  const absolute = join(realPath(dirname(file)), basename(file));
  const path = inRepo(findRepo(dirname(absolute)), absolute) ?? file;
  const run = runOfCheck(path);
  const job = assignmentOf(repo);
  const name = asked ?? (run && (job?.freeze ?? await freezeOf(repo, run)));
  if (!name) return undefined;
  const freeze = await findObject(repo, name, "commit");
  if (!freeze) throw badInput(`the freeze ${name} is not a commit of this repository`);
  const draft = !asked && !job && (await listTree(repo, freeze, [path])).length === 0;
  if (draft) return undefined;
  const base = job?.base ?? (await mergesIn(repo, `${freeze}..HEAD`)).at(-1)?.commit ?? freeze;
  return { path, freeze, base, declared: [...job?.mayTouch ?? [], ...mayTouch] } satisfies Frozen;
}

export default command({
  summary: "Run a check file's RUN items and write the evidence",
  details: "Inside a run, the items come from the freeze commit and the result is bound to the " +
    "tree. A FILE that ends in .json holds these arguments instead. " +
    "Exits 0 if all pass, 2 if any fails, 5 if it could not grade.",
  example: "dualring factory grade docs/checks/login/session-store.md",
  operands: ["<file>"],
  options: {
    "workdir": { value: "DIR", help: "where the commands run; by default the repository's root" },
    "freeze": { value: "SHA", help: "read the check from this commit" },
    "may-touch": { value: "PATH", type: "list", help: "a frozen test that the issue declared" },
    "evidence-out": { value: "FILE", help: "by default under .dualring/checkruns/" },
    "progress-out": { value: "FILE", help: "by default beside the evidence" },
    "executor": { value: "SHELL", choices: EXECUTORS, help: "by default bash" },
    "max-output-lines": { value: "N", type: "count", help: "kept of each stream of each item" },
    "timeout": { value: "SECONDS", type: "number", help: "fail an item that takes longer" },
  },
  run: ([argument], flags) =>
    typed("CHECKRUN: ERROR", async () => {
      const given = argument.endsWith(".json")
        ? readConfig((await import("../../factory/schema.ts")).gradeConfigSchema, argument)
        : undefined;
      const file = given?.check_file ?? argument;
      const workdir = resolve(flags.workdir ?? given?.workdir ?? findRepo().root);
      if (!stat(workdir)?.isDirectory) throw badInput(`workdir ${workdir} is not a folder`);
      const repo = findRepo(workdir);
      const declared = [...flags["may-touch"], ...given?.may_touch ?? []];
      const frozen = await frozenAs(
        repo,
        resolve(file),
        flags.freeze ?? given?.freeze_sha,
        declared,
      );
      const check = frozen
        ? await frozenCheck(repo, frozen.freeze, frozen.path)
        : parseCheck(readInput(file), file);
      const { factory } = await loadConfig(repo, frozen?.base);
      const own = (ending: string) => statePath(repo, "checkruns", basename(file, ".md") + ending);
      const lines = flags["max-output-lines"] ?? given?.max_output_lines ?? factory.maxOutputLines;
      const result = await grade({
        file: frozen?.path ?? file,
        check,
        workdir,
        bound: frozen && { repo, frozen },
        executor: flags.executor ?? given?.executor ?? factory.executor,
        maxOutputLines: Math.min(Math.max(lines, 1), 10_000),
        timeoutSeconds: flags.timeout ?? factory.timeoutSeconds,
        evidenceOut: resolve(flags["evidence-out"] ?? given?.evidence_out ?? own("-checkrun.md")),
        progressOut: resolve(flags["progress-out"] ?? given?.progress_out ?? own(".progress")),
      });
      const faults = faultsOf(result).slice(0, MOST_FAULTS).map((fault) => `FAIL ${fault}`);
      const text = [...faults, summaryOf(result), `evidence: ${result.evidence}`].join("\n");
      return { json: result, text, exit: result.outcome === "pass" ? 0 : 2 };
    }),
});
