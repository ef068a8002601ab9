import { resolve } from "pathe";
import { assignmentOf } from "../../factory/assignment.ts";
import { checkPath, worktreeOf } from "../../factory/layout.ts";
import { describePostflight, postflight } from "../../factory/merge/postflight.ts";
import { jobsAt } from "../../factory/merge/sweep.ts";
import { factoryConfig } from "../../factory/routing.ts";
import { postflightConfigSchema } from "../../factory/schema.ts";
import { userGit } from "../../git/git.ts";
import { findObject } from "../../git/objects.ts";
import { findRepo, realPath } from "../../git/repo.ts";
import { listWorktrees } from "../../git/worktrees.ts";
import { badInput } from "../../system/errors.ts";
import { exists } from "../../system/files.ts";
import { safeName } from "../../system/hash.ts";
import { command } from "../command.ts";
import { readConfig, typed } from "./typed.ts";

const EXITS = { ok: 0, violation: 2, conflict: 3, unchanged: 5 };

export default command({
  summary: "Audit a finished job, and merge it if the merged result is green",
  details: "CONFIG is JSON: see schemas/postflight-config.schema.json. Exits 0 when merged, 2 on " +
    "a violation, 3 on a conflict, 5 on an error. It is safe to run again.",
  example: "dualring factory postflight postflight.json",
  operands: ["<config>"],
  run: ([file]) =>
    typed("POSTFLIGHT: ERROR", async () => {
      const given = readConfig(postflightConfigSchema, file);
      const home = findRepo(given.repo_root);
      const freeze = await findObject(home, given.freeze_sha, "commit");
      if (!freeze) throw badInput(`freeze_sha ${given.freeze_sha} is not a commit`);
      const named = /^factory\/([\w.-]+)$/.exec(given.factory_branch)?.[1];
      const run = named && !named.startsWith(".") ? named : safeName(given.factory_branch);
      const job = given.job_branch.split("/").at(-1) ?? "";
      const worktree = given.worktree
        ? realPath(resolve(home.root, given.worktree))
        : (await listWorktrees(home)).find(({ branch }) => branch === given.job_branch)?.path ??
          worktreeOf(home, run, safeName(job));
      const assigned = exists(`${worktree}/.git`) ? assignmentOf(findRepo(worktree)) : undefined;
      const fork = ["merge-base", "--", given.job_branch, given.factory_branch];
      const result = await postflight(home, {
        run,
        factoryBranch: given.factory_branch,
        jobBranch: given.job_branch,
        worktree,
        jobDir: given.job_dir ? resolve(home.root, given.job_dir) : jobsAt(home, worktree).at(-1),
        base: assigned?.base ?? await userGit(home.root).maybe(fork) ?? freeze,
        freeze: assigned?.freeze ?? freeze,
        check: given.check_file ??
          (given.lane === "architect" ? checkPath(run, job.replace(/-\d+$/, "")) : undefined),
        mayTouch: [...given.may_touch, ...assigned?.mayTouch ?? []],
        mustNotTouch: given.must_not_touch,
        exempt: given.exempt,
        message: given.merge_message,
        pushTo: given.push ? given.remote : undefined,
        ruling: given.ruling,
      }, await factoryConfig(home));
      const text = describePostflight(result).join("\n");
      return { json: result, text, exit: EXITS[result.outcome] };
    }),
});
